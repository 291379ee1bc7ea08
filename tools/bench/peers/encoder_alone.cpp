#include "tools/bench/peers/peer.hpp"

namespace reel::bench {
namespace {

// The ceiling for any recorder: frames that are already in x264's own format.
class EncoderAlone final : public Peer {
 public:
  explicit EncoderAlone(const RecordingSpec& job) : file_(job.path, job.fps) {}
  void record(const SourceFrame& input) override { file_.write(*input.nv12); }
  void finish() override { file_.finish(); }

 private:
  X264File file_;
};

}  // namespace

const PeerKind encoder_alone{"encoder alone", start_peer<EncoderAlone>};

}  // namespace reel::bench
