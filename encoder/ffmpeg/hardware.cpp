#include "encoder/ffmpeg/hardware.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <algorithm>

#include "base/errors.hpp"

namespace reel {

bool is_hardware(const AVCodec& encoder) {
  return (encoder.capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID)) != 0;
}

std::vector<const AVCodec*> hardware_encoders_for(AVCodecID codec, std::string_view kind) {
  std::vector<const AVCodec*> found;
  for (const std::string_view suffix : {"nvenc", "vaapi", "qsv", "amf"}) {
    const std::string name = fmt::format("{}_{}", avcodec_get_name(codec), suffix);
    const AVCodec* encoder = avcodec_find_encoder_by_name(name.c_str());
    if (encoder != nullptr && (kind.empty() || kind == suffix)) found.push_back(encoder);
  }
  return found;
}

void attach_device_if_needed(Codec& codec) {
  const AVCodec& encoder = *codec->codec;
  const AVCodecHWConfig* config = avcodec_get_hw_config(&encoder, 0);
  if (config == nullptr || std::ranges::count(pixel_formats_of(encoder), codec->pix_fmt) > 0)
    return;

  const std::string action = fmt::format("cannot open a device for the encoder {}", encoder.name);
  AVBufferRef* created = nullptr;
  av_check(av_hwdevice_ctx_create(&created, config->device_type, nullptr, nullptr, 0),
           ErrorCode::encoder, action);
  const Av<AVBufferRef> device(created);
  Av<AVBufferRef> pool = owned(av_hwframe_ctx_alloc(device.get()));
  auto& frames = *reinterpret_cast<AVHWFramesContext*>(pool->data);
  frames.format = config->pix_fmt;
  frames.sw_format = codec->pix_fmt;
  frames.width = codec->width;
  frames.height = codec->height;
  av_check(av_hwframe_ctx_init(pool.get()), ErrorCode::encoder, action);
  codec->pix_fmt = config->pix_fmt;
  codec->hw_frames_ctx = pool.release();
}

Av<AVFrame> upload(AVBufferRef& pool, const AVFrame& frame) {
  Av<AVFrame> on_device = owned(av_frame_alloc());
  const auto check = [](int status) {
    av_check(status, ErrorCode::encoder, "cannot upload a frame");
  };
  check(av_hwframe_get_buffer(&pool, on_device.get(), 0));
  check(av_hwframe_transfer_data(on_device.get(), &frame, 0));
  check(av_frame_copy_props(on_device.get(), &frame));
  return on_device;
}

}  // namespace reel
