#pragma once

#include "capture/core/sink_thread.hpp"
#include "encoder/convert/change_detector.hpp"
#include "encoder/convert/frame_converter.hpp"
#include "encoder/ffmpeg/frame_pool.hpp"
#include "encoder/pipeline/encode_stage.hpp"

namespace reel {

/// Reads each frame into one of the encoder's, on a SinkThread. A frame that has not changed shares
/// the pixels of the one before.
class ConvertStage {
 public:
  ConvertStage(const VideoSpec& spec, EncodeStage& next, RecordingState& recording_state);

  bool is_read_by_caller(const Frame& frame) const;
  ConvertedFrame read(const Frame& frame);
  void finish(ConvertedFrame converted, bool intact);
  void close(Tick end);

 private:
  Av<AVFrame> convert(const Frame& frame);
  Av<AVFrame> convert_shared(const Frame& frame);
  Av<AVFrame> new_frame();
  bool is_same_as_last(const Picture& picture);
  void start_with_earlier_frame();

  const bool is_offline_;
  VideoFormat format_;
  Colour colour_;
  Framing framing_;
  std::size_t most_frames_kept_;  // A backlog would else keep its memory for good.
  EncodeStage& next_;
  RecordingState& recording_state_;
  FrameConverter converter_;
  ChangeDetector changes_;
  SourceCopier sources_{most_frames_kept_};
  Av<AVFrame> last_;
  SharedSource last_source_;
  Av<AVFrame> corrupt_;           // Read from a buffer that the driver then reported lost.
  ConvertedFrame earlier_frame_;  // The last one before the range.
  Size canvas_;
  std::optional<FramePool> pool_;
  std::size_t counted_bytes_ = 0;
};

}  // namespace reel
