#pragma once

#include <functional>

#include "encoder/ffmpeg/av.hpp"

namespace reel {

class VideoDecoder {
 public:
  /// The frame has its packet's timestamp.
  using Handler = std::function<void(const AVFrame& frame)>;

  /// With `is_quiet`, FFmpeg prints nothing about a damaged stream.
  explicit VideoDecoder(const AVCodecParameters& stream, bool is_quiet = false, int threads = 2);

  /// With null, gives what the decoder still holds.
  void decode(const AVPacket* packet, const Handler& handle);

 private:
  Av<AVCodecContext> context_;
};

/// Adds what only the video itself says, such as its pixel format, without decoding the pixels.
/// It leaves `video` as it is if FFmpeg has no decoder, or the keyframe is damaged.
void read_video_header(AVCodecParameters& video, const AVPacket& keyframe);

}  // namespace reel
