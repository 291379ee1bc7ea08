#include "encoder/ffmpeg/video_decoder.hpp"

#include "base/errors.hpp"

namespace reel {
namespace {

constexpr const char* cannot_decode = "cannot decode the video";

}  // namespace

VideoDecoder::VideoDecoder(const AVCodecParameters& stream, bool is_quiet, int threads) {
  // FFmpeg's own VP9 decoder does not see the alpha.
  const bool needs_libvpx =
      stream.codec_id == AV_CODEC_ID_VP9 && stream.format == AV_PIX_FMT_YUVA420P;
  const AVCodec* decoder = needs_libvpx ? avcodec_find_decoder_by_name("libvpx-vp9")
                                        : avcodec_find_decoder(stream.codec_id);
  if (decoder == nullptr)
    fail(ErrorCode::unsupported, "this FFmpeg cannot decode {}", avcodec_get_name(stream.codec_id));
  context_ = owned(avcodec_alloc_context3(decoder));
  if (avcodec_parameters_to_context(context_.get(), &stream) < 0) throw std::bad_alloc();
  context_->log_level_offset = is_quiet ? AV_LOG_DEBUG : AV_LOG_VERBOSE - AV_LOG_INFO;
  context_->thread_count = threads;
  av_check(avcodec_open2(context_.get(), nullptr, nullptr), ErrorCode::encoder, cannot_decode);
}

void VideoDecoder::decode(const AVPacket* packet, const Handler& handle) {
  av_check(avcodec_send_packet(context_.get(), packet), ErrorCode::encoder, cannot_decode);
  for (const Av<AVFrame> frame = owned(av_frame_alloc());;) {
    const int status = avcodec_receive_frame(context_.get(), frame.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    av_check(status, ErrorCode::encoder, cannot_decode);
    handle(*frame);
  }
}

void read_video_header(AVCodecParameters& video, const AVPacket& keyframe) {
  const AVCodec* decoder = avcodec_find_decoder(video.codec_id);
  if (decoder == nullptr) return;
  const Av<AVCodecContext> context = owned(avcodec_alloc_context3(decoder));
  if (avcodec_parameters_to_context(context.get(), &video) < 0) throw std::bad_alloc();
  context->log_level_offset = AV_LOG_DEBUG;
  // A decoder asks for a frame's memory when it has read the header, and gives up without it.
  context->get_buffer2 = [](AVCodecContext*, AVFrame*, int) { return AVERROR(ECANCELED); };
  if (avcodec_open2(context.get(), nullptr, nullptr) < 0) return;
  if (context->pix_fmt == AV_PIX_FMT_NONE && avcodec_send_packet(context.get(), &keyframe) >= 0) {
    avcodec_send_packet(context.get(), nullptr);
    avcodec_receive_frame(context.get(), owned(av_frame_alloc()).get());
  }
  if (context->pix_fmt == AV_PIX_FMT_NONE || context->width < 1 || context->height < 1) return;
  if (avcodec_parameters_from_context(&video, context.get()) < 0) throw std::bad_alloc();
}

}  // namespace reel
