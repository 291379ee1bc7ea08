#pragma once

#include "capture/core/colour.hpp"
#include "capture/core/picture.hpp"
#include "encoder/ffmpeg/av.hpp"

namespace reel {

/// One of FFmpeg's pixel formats that Reel has a kernel for.
struct VideoFormat {
  AVPixelFormat id = AV_PIX_FMT_NONE;
  PixelLayout layout{};
};

/// For one of those that Reel has a kernel for.
VideoFormat format_of(AVPixelFormat id);

/// Those that the encoder takes, the cheapest to write first.
std::vector<VideoFormat> writable_formats(const AVCodec& encoder);

/// Tags a frame with the colour that its pixels have. An encoder's tags are copied from these.
void tag_colour(AVFrame& frame, PixelLayout layout, Colour colour);

Picture picture_of(const AVFrame& frame, PixelLayout layout);

}  // namespace reel
