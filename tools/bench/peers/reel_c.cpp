#include <reel/reel.h>

#include <algorithm>
#include <stdexcept>

#include "tools/bench/peers/peer.hpp"

namespace reel::bench {
namespace {

class ReelC final : public Peer {
 public:
  explicit ReelC(const RecordingSpec& job) : size_(job.size) {
    const std::vector<std::string> settings = reel_settings_for(job);
    std::vector<const char*> list(settings.size() + 1);
    std::ranges::transform(settings, list.begin(), [](const auto& text) { return text.c_str(); });
    reel_gl* gl = nullptr;
    check(reel_gl_create(headless::Context::load, &gl));
    const std::int32_t status = reel_start(gl, job.path.c_str(), list.data(), &recorder_);
    reel_gl_destroy(gl);
    check(status);
  }
  ~ReelC() override { reel_destroy(recorder_); }

  void record(const SourceFrame& input) override {
    check(reel_capture(recorder_, input.framebuffer, size_.width, size_.height));
  }

  void finish() override { check(reel_stop(recorder_)); }

  std::optional<Stats> stats() const override {
    Stats now{};
    check(reel_get_stats(recorder_, &now, sizeof(now)));
    return now;
  }

 private:
  static void check(std::int32_t status) {
    if (status < 0) throw std::runtime_error(reel_last_error());
  }

  Size size_;
  reel_recorder* recorder_ = nullptr;
};

}  // namespace

const PeerKind reel_c{"Reel, C", start_peer<ReelC>};

}  // namespace reel::bench
