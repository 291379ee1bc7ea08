#include "encoder/ffmpeg/input_file.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <tuple>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "encoder/ffmpeg/mastering_display.hpp"
#include "encoder/ffmpeg/video_decoder.hpp"

namespace reel {
namespace {

std::string entry_of(const AVDictionary* entries, const char* key) {
  const AVDictionaryEntry* found = av_dict_get(entries, key, nullptr, 0);
  return found != nullptr ? found->value : "";
}

// Chosen here, since a playlist would have FFmpeg open whatever it names.
const AVInputFormat* format_in(File& file) {
  std::array<std::uint8_t, 8> start{};
  if (!file.is_regular()) refuse("it is not a file");
  file.read(start);
  file.seek(0, SEEK_SET);
  const std::string_view bytes(reinterpret_cast<const char*>(start.data()), start.size());
  if (bytes.starts_with("\x1a\x45\xdf\xa3")) return av_find_input_format("matroska");
  if (bytes.ends_with("ftyp")) return av_find_input_format("mov");
  refuse("it is not an MP4, QuickTime, Matroska or WebM video");
}

bool has_same_header(const AVCodecParameters& own, const AVCodecParameters& other) {
  const auto traits = [](const AVCodecParameters& video) {
    return std::tie(video.codec_id, video.width, video.height, video.color_space, video.color_trc,
                    video.color_range);
  };
  return own.extradata_size > 0 && traits(own) == traits(other) &&
         std::ranges::equal(std::span(own.extradata, own.extradata_size),
                            std::span(other.extradata, other.extradata_size));
}

// FFmpeg would decode up to twenty frames to learn the pixel format, so it is given one meanwhile.
int find_stream_info(AVFormatContext& context) {
  std::vector<AVDictionary*> options(context.nb_streams);
  std::vector<AVCodecParameters*> without_format;
  without_format.reserve(context.nb_streams);
  for (const AVStream* stream : std::span(context.streams, context.nb_streams)) {
    AVCodecParameters& own = *stream->codecpar;
    if (own.codec_type != AVMEDIA_TYPE_VIDEO) continue;
    if (own.format == AV_PIX_FMT_NONE)
      without_format.emplace_back(&own)->format = AV_PIX_FMT_YUV420P;
    av_dict_set(&options[stream->index], "skip_frame", "all", 0);
    // Where libvpx is the only decoder of VP9, it would print its version.
    av_dict_set_int(&options[stream->index], "log_level_offset", AV_LOG_VERBOSE - AV_LOG_INFO, 0);
  }
  const int status = avformat_find_stream_info(&context, options.data());
  for (AVDictionary*& own : options) av_dict_free(&own);
  for (AVCodecParameters* own : without_format) own->format = AV_PIX_FMT_NONE;
  return status;
}

// FFmpeg stores whatever number a damaged file has, which C++ may not read as such an enum.
void forget_unknown_colours(const AVFormatContext& context) {
  const auto forget = []<class Enum>(Enum& tag, Enum end, Enum unspecified) {
    unsigned number = 0;
    std::memcpy(&number, &tag, sizeof number);
    if (number >= static_cast<unsigned>(end)) tag = unspecified;
  };
  for (const AVStream* stream : std::span(context.streams, context.nb_streams)) {
    AVCodecParameters& codec = *stream->codecpar;
    forget(codec.color_trc, AVCOL_TRC_NB, AVCOL_TRC_UNSPECIFIED);
    forget(codec.color_space, AVCOL_SPC_NB, AVCOL_SPC_UNSPECIFIED);
    forget(codec.color_primaries, AVCOL_PRI_NB, AVCOL_PRI_UNSPECIFIED);
    forget(codec.color_range, AVCOL_RANGE_NB, AVCOL_RANGE_UNSPECIFIED);
  }
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : file_(path, File::Access::read), io_(file_, FileIo::Direction::read) {
  const AVInputFormat* format = format_in(file_);
  AVFormatContext* context = owned(avformat_alloc_context()).release();
  context->pb = io_.context();
  int status = avformat_open_input(&context, nullptr, format, nullptr);
  context_.reset(context);  // Freed and null after a failure.
  if (status >= 0) forget_unknown_colours(*context);
  if (status >= 0) status = find_stream_info(*context);
  io_.rethrow();
  av_check(status, ErrorCode::io, "it is damaged");
  for (const AVStream* stream : std::span(context->streams, context->nb_streams)) {
    const AVMediaType type = stream->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_VIDEO && video_ == nullptr) video_ = stream;
    if (type == AVMEDIA_TYPE_AUDIO) audio_streams_.push_back(stream);
  }
  if (video_ == nullptr) refuse("it has no video");
  if (video_->codecpar->codec_id == AV_CODEC_ID_NONE) refuse("its video has an unknown codec");
}

std::optional<std::size_t> InputFile::audio_track_of(const AVPacket& packet) const {
  const auto found = std::ranges::find(audio_streams_, packet.stream_index, &AVStream::index);
  if (found == audio_streams_.end()) return std::nullopt;
  return found - audio_streams_.begin();
}

FrameRate InputFile::rate(std::span<const std::int64_t> timestamps) const {
  // Matroska states the rate but rounds the times; MP4 has exact times and states none.
  const bool stated = context_->iformat != av_find_input_format("mov");
  // FFmpeg guesses badly where frames are left out, but they still lie on the rate's grid.
  if (!stated && av_cmp_q(video_->avg_frame_rate, video_->r_frame_rate) != 0) {
    std::uint64_t step = std::max<std::int64_t>(video_->duration, 0);
    for (const std::uint64_t timestamp : timestamps) step = std::gcd(step, timestamp);
    const double seconds = static_cast<double>(step) * av_q2d(video_->time_base);
    if (step > 1 && seconds >= 1e-3 && seconds <= 100) return 1 / seconds;
  }
  const AVRational rate = stated ? video_->avg_frame_rate : video_->r_frame_rate;
  if (rate.num <= 0 || rate.den <= 0) refuse("it has no frame rate");
  return av_q2d(rate);
}

Options InputFile::metadata() const {
  constexpr std::array<std::string_view, 5> technical{"encoder", "duration", "major_brand",
                                                      "minor_version", "compatible_brands"};
  Options all;
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(context_->metadata, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    const std::string key = lower_case(entry->key);
    if (std::ranges::count(technical, key) == 0) all[key] = entry->value;
  }
  // MP4 has it in a track, which FFmpeg reports with the video.
  if (const std::string timecode = entry_of(video_->metadata, "timecode"); !timecode.empty())
    all["timecode"] = timecode;
  return all;
}

std::vector<Marker> InputFile::chapters() const {
  std::vector<Marker> markers;
  for (const AVChapter* chapter : std::span(context_->chapters, context_->nb_chapters)) {
    markers.push_back(
        {time_from(chapter->start, chapter->time_base), entry_of(chapter->metadata, "title")});
  }
  return markers;
}

StreamInfo InputFile::describe(const AVStream& stream, FrameRate units,
                               const AVCodecParameters* known) const {
  Av<AVCodecParameters> parameters = owned(avcodec_parameters_alloc());
  if (avcodec_parameters_copy(parameters.get(), stream.codecpar) < 0) throw std::bad_alloc();
  if (known != nullptr && has_same_header(*parameters, *known)) {
    parameters->format = known->format;
  } else if (&stream == video_ && first_keyframe_) {
    read_video_header(*parameters, *first_keyframe_);
  }
  // A tag belongs to its container, but for ProRes it is the profile.
  if (parameters->codec_id != AV_CODEC_ID_PRORES) parameters->codec_tag = 0;
  // FFmpeg's own VP9 decoder, which looked at the stream, does not see its alpha.
  if (entry_of(stream.metadata, "alpha_mode") == "1") parameters->format = AV_PIX_FMT_YUVA420P;
  std::string title = entry_of(stream.metadata, "title");
  // MP4 keeps a track's name in its handler, where a track with none has its muxer's word for it.
  const std::string handler = entry_of(stream.metadata, "handler_name");
  if (title.empty() && parameters->codec_type == AVMEDIA_TYPE_AUDIO &&
      !handler.ends_with("Handler") && !handler.starts_with("Core Media"))
    title = handler;
  return {std::move(parameters), units, title, mastering_peak_of(stream)};
}

bool InputFile::is_rotated() const {
  const auto* matrix =
      static_cast<const std::int32_t*>(side_data_of(*video_, AV_PKT_DATA_DISPLAYMATRIX));
  return matrix != nullptr && (matrix[0] <= 0 || matrix[4] <= 0 || matrix[1] != 0);
}

bool InputFile::seek(Time time) {
  const int status = av_seek_frame(context_.get(), video_->index,
                                   timestamp_from(time, video_->time_base), AVSEEK_FLAG_BACKWARD);
  io_.rethrow();
  return status >= 0;
}

Av<AVPacket> InputFile::read() {
  Av<AVPacket> packet = owned(av_packet_alloc());
  const int status = av_read_frame(context_.get(), packet.get());
  io_.rethrow();
  if (status == AVERROR_EOF || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) return nullptr;
  av_check(status, ErrorCode::io, "it is damaged");
  if (!first_keyframe_ && packet->stream_index == video_->index &&
      (packet->flags & AV_PKT_FLAG_KEY) != 0)
    first_keyframe_ = owned(av_packet_clone(packet.get()));
  return packet;
}

}  // namespace reel
