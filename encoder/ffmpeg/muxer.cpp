#include "encoder/ffmpeg/muxer.hpp"

#include <algorithm>

#include "encoder/ffmpeg/mastering_display.hpp"

namespace reel {
namespace {

// Matroska's timestamps include Opus's delay, which players take off again. FFmpeg 5 declares the
// delay but does not add it.
int unapplied_codec_delay(const AVFormatContext& context, int stream) {
  const AVCodecParameters& codec = *context.streams[stream]->codecpar;
  const std::string_view muxer = context.oformat->name;
  const bool affected = LIBAVFORMAT_VERSION_MAJOR < 60 && (muxer == "matroska" || muxer == "webm");
  return affected && codec.codec_id == AV_CODEC_ID_OPUS ? codec.initial_padding : 0;
}

}  // namespace

Muxer::Muxer(const Container& container, AvIo& io, const Streams& streams, const Setup& setup)
    : io_(io), origin_(setup.origin) {
  AVFormatContext* context = nullptr;
  check(avformat_alloc_output_context2(&context, &container.format(), nullptr, nullptr));
  context_.reset(context);
  context->pb = io.context();
  context->flags |= AVFMT_FLAG_CUSTOM_IO;
  context->metadata = FfmpegOptions(setup.metadata).release();
  // MP4's timecode track counts frames in one byte. Past that, FFmpeg writes a broken index.
  if (container.needs_index() && streams[0].units.per_second() > 255) {
    av_dict_set(&context->metadata, "timecode", nullptr, 0);
  }
  const std::size_t held = 1 + (container.audio_codecs.empty() ? 0 : container.max_tracks);
  for (const StreamInfo& info : std::span(streams).first(std::min(held, streams.size()))) {
    add_stream(container, info);
  }
  check(avformat_write_header(context, FfmpegOptions(setup.options).address()));
}

void Muxer::add_stream(const Container& container, const StreamInfo& info) {
  AVStream* stream = avformat_new_stream(context_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  check(avcodec_parameters_copy(stream->codecpar, info.parameters.get()));
  stream->time_base = time_bases_.emplace_back(time_base_of(info.units));
  // Players start with the first track. MP4 keeps a track's name in its handler.
  if (stream->index <= 1) stream->disposition = AV_DISPOSITION_DEFAULT;
  if (!info.title.empty()) {
    stream->metadata =
        FfmpegOptions({{container.needs_index() ? "handler_name" : "title", info.title}}).release();
  }
  if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO) {
    stream->avg_frame_rate = av_inv_q(stream->time_base);
    stream->sample_aspect_ratio = stream->codecpar->sample_aspect_ratio;
  }
  if (info.peak_nits) add_mastering(*stream, *info.peak_nits);
  // Apple's players take HEVC under this tag only.
  if (container.needs_index() && stream->codecpar->codec_id == AV_CODEC_ID_HEVC) {
    stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
  }
}

bool Muxer::write(const Packet& packet) {
  if (packet.stream >= std::ssize(time_bases_)) return false;
  const AVRational time_base = time_bases_[packet.stream];
  const Av<AVPacket> copy = owned(av_packet_clone(packet.data.get()));
  copy->stream_index = packet.stream;
  const std::int64_t shift =
      unapplied_codec_delay(*context_, packet.stream) - timestamp_from(origin_, time_base);
  copy->pts += shift;
  if (copy->dts != AV_NOPTS_VALUE) copy->dts += shift;
  av_packet_rescale_ts(copy.get(), time_base, context_->streams[packet.stream]->time_base);
  if (packet.is_video()) end_ = std::max(end_, packet.time + packet.duration);
  check(av_interleaved_write_frame(context_.get(), copy.get()));
  return true;
}

void Muxer::flush() {
  check(av_interleaved_write_frame(context_.get(), nullptr));
  check(av_write_frame(context_.get(), nullptr));
  avio_flush(context_->pb);
  check(context_->pb->error);
}

void Muxer::finish(const std::vector<Marker>& markers) {
  // MP4's chapters follow one another from zero.
  if (!markers.empty() && !reaches(origin_, markers[0].time))
    add_chapter("Start", origin_, markers[0].time);
  for (std::size_t i = 0; i < markers.size(); ++i) {
    add_chapter(markers[i].title, markers[i].time,
                i + 1 < markers.size() ? markers[i + 1].time : end_);
  }
  check(av_write_trailer(context_.get()));
}

void Muxer::add_chapter(const std::string& title, Time start, Time end) {
  auto* chapter = static_cast<AVChapter*>(av_mallocz(sizeof(AVChapter)));
  if (chapter == nullptr ||
      av_dynarray_add_nofree(static_cast<void*>(&context_->chapters),
                             reinterpret_cast<int*>(&context_->nb_chapters), chapter) < 0) {
    av_free(chapter);
    throw std::bad_alloc();
  }
  // Given an ID of 0, Matroska numbers them itself, and does not compare every pair of them.
  chapter->id = context_->nb_chapters - 1;
  chapter->time_base = {1, 1000};
  chapter->start = timestamp_from(start - origin_, chapter->time_base);
  chapter->end = timestamp_from(end - origin_, chapter->time_base);
  chapter->metadata = FfmpegOptions({{"title", title}}).release();
}

void Muxer::check(int status) const {
  io_.rethrow();
  av_check(status, ErrorCode::io, "the muxer failed");
}

}  // namespace reel
