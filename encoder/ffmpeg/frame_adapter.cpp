#include "encoder/ffmpeg/frame_adapter.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

#include "base/errors.hpp"

namespace reel {

FrameAdapter::FrameAdapter(const AVFrame& example, VideoFormat format, Colour colour, Size size)
    : pool_(format, colour, size),
      scaler_(sws_getContext(example.width, example.height,
                             static_cast<AVPixelFormat>(example.format), size.width, size.height,
                             format.id, SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT,
                             nullptr, nullptr, nullptr),
              sws_freeContext) {
  if (!scaler_)
    fail(ErrorCode::encoder, "cannot scale the video to {}x{}", size.width, size.height);
  const Av<AVFrame> result = pool_.take();
  constexpr int unchanged = 1 << 16;
  sws_setColorspaceDetails(scaler_.get(), sws_getCoefficients(example.colorspace),
                           example.color_range == AVCOL_RANGE_JPEG,
                           sws_getCoefficients(result->colorspace),
                           result->color_range == AVCOL_RANGE_JPEG, 0, unchanged, unchanged);
}

Av<AVFrame> FrameAdapter::adapt(const AVFrame& frame) {
  Av<AVFrame> result = pool_.take();
  av_check(sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, result->data,
                     result->linesize),
           ErrorCode::encoder, "cannot scale a frame");
  return result;
}

}  // namespace reel
