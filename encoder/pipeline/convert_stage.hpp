#pragma once

#include <variant>

#include "capture/core/frame_sink.hpp"
#include "encoder/convert/change_detector.hpp"
#include "encoder/convert/frame_converter.hpp"
#include "encoder/ffmpeg/frame_pool.hpp"
#include "encoder/pipeline/encode_stage.hpp"

namespace reel {

/// Reads each leased frame into one of the encoder's and gives the lease straight back. A frame
/// that has not changed shares the pixels of the one before.
class ConvertStage {
 public:
  ConvertStage(const VideoSpec& spec, int niceness, EncodeStage& next,
               RecordingState& recording_state);
  ~ConvertStage() { inbox_.close(); }

  /// See FrameSink.
  void deliver(Frame frame) { inbox_.push(std::move(frame)); }
  void confirm(bool intact) { inbox_.push(Verdict{intact}); }
  void close(Tick end);
  void join() { thread_.join(); }

 private:
  struct Verdict {
    bool intact;
  };
  using Message = std::variant<Frame, Verdict>;

  void run();
  void take(Frame& frame);
  void take(Verdict verdict);
  Av<AVFrame> convert(const Frame& frame);
  bool is_same_as_last(const Picture& picture);
  void pass_on(ConvertedFrame converted);

  VideoFormat format_;
  Colour colour_;
  EncodeStage& next_;
  RecordingState& recording_state_;
  FrameConverter converter_;
  ChangeDetector changes_;
  Av<AVFrame> last_;
  Av<AVFrame> spoilt_;  // Read from a buffer that the driver then reported lost.
  std::optional<FramePool> pool_;
  std::size_t counted_bytes_ = 0;
  FixedQueue<ConvertedFrame> unconfirmed_{RecordingState::max_in_flight};
  std::atomic<bool> closed_ = false;
  std::atomic<Tick> end_ = 0;
  BoundedQueue<Message> inbox_{4 *
                               RecordingState::max_in_flight};  // Never full: see RecordingState.
  BackgroundThread thread_;
};

}  // namespace reel
