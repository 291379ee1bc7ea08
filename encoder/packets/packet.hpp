#pragma once

#include <reel/frame.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

struct AVCodecParameters;
struct AVPacket;

namespace reel {

/// One encoded stream, as a muxer needs to know it.
struct StreamInfo {
  std::shared_ptr<const AVCodecParameters> parameters;
  FrameRate units;  // Of its timestamps: the video's frame rate, or the audio's sample rate.
  std::string title{};
  std::optional<double> peak_nits{};  // Of the mastering display, for HDR.
};

/// The video is stream 0.
using Streams = std::vector<StreamInfo>;

/// One encoded frame. Copies share the data, so any number of outputs can hold it.
struct Packet {
  std::shared_ptr<const AVPacket> data;
  int stream = 0;
  Time time{};  // When it is shown or heard.
  Time duration{};
  std::size_t bytes = 0;
  bool keyframe = false;

  bool is_video() const { return stream == 0; }
  bool is_video_keyframe() const { return is_video() && keyframe; }
};

}  // namespace reel
