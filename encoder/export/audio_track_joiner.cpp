#include "encoder/export/audio_track_joiner.hpp"

#include <algorithm>

namespace reel {
namespace {

// Matroska rounds each timestamp and the delay to the millisecond, and MP4 a track's late start.
std::int64_t timestamp_error_at(int sample_rate) { return sample_rate / 500; }

}  // namespace

AudioTrackJoiner::AudioTrackJoiner(const AudioSpec& spec, const AVCodecParameters& source,
                                   int stream)
    : format_{source.sample_rate, source.ch_layout.nb_channels}, encoder_(spec, format_, stream) {}

void AudioTrackJoiner::begin_part(const Part& part, const AVStream& stream) {
  const FrameRate rate = part.survey.streams[0].units;
  const std::int64_t first = next_ ? next_->end : source_.end;
  const std::int64_t count = first_sample_of(part.frames.end, rate, format_.rate) -
                             first_sample_of(part.frames.first, rate, format_.rate);
  Av<AVCodecParameters> codec = owned(avcodec_parameters_alloc());
  if (avcodec_parameters_copy(codec.get(), stream.codecpar) < 0) throw std::bad_alloc();
  next_ = {std::move(codec), stream.time_base, part.survey.start, first, first + count};
  if (stream.time_base.den == format_.rate && stream.duration > 0) next_->length = stream.duration;
  next_->is_shard = part.survey.label.has_value();
}

void AudioTrackJoiner::add_packet(Av<AVPacket> packet, const PacketHandler& write) {
  if (const std::optional<Source> next = std::exchange(next_, {})) {
    if (continues_decoder(*next, *packet)) {
      av_packet_free_side_data(packet.get());  // It would have the decoder skip its delay again.
    } else {
      end_source(write);
      if (next->first > source_.end) write_until(next->first, write);  // A part had no packet.
      decoder_.emplace(*next->codec, next->time_base);
      to_skip_.reset();
      if (has_start_padding(*next, *packet)) to_skip_ = 0;
    }
    source_ = *next;
    source_start_ = decoded_end();
  }
  // Newer FFmpeg ends an MP4 with its edit list, which in earlier versions of Reel is not exact.
  std::uint8_t* padding = av_packet_get_side_data(packet.get(), AV_PKT_DATA_SKIP_SAMPLES, nullptr);
  if (padding != nullptr && source_.length) std::fill_n(padding + 4, 4, 0);
  decode(packet.get(), write);
}

// Matroska's padding discards just what lies before the picture. FFmpeg has to guess the timestamps
// of such packets.
bool AudioTrackJoiner::has_start_padding(const Source& source, const AVPacket& first_packet) const {
  return source.time_base.den != format_.rate && source.codec->initial_padding == 0 &&
         av_packet_get_side_data(&first_packet, AV_PKT_DATA_SKIP_SAMPLES, nullptr) != nullptr;
}

// Earlier versions of Reel split the audio between two packets, and gave the later part no lead-in.
// Its first packet then follows the last one of the part before, and decodes rightly only after it.
bool AudioTrackJoiner::continues_decoder(const Source& next, const AVPacket& first_packet) const {
  if (!to_skip_ || next.is_shard || first_packet.pts == AV_NOPTS_VALUE ||
      has_start_padding(next, first_packet))
    return false;
  const AVCodecParameters& before = *source_.codec;
  if (before.codec_id != next.codec->codec_id ||
      !std::ranges::equal(std::span(before.extradata, before.extradata_size),
                          std::span(next.codec->extradata, next.codec->extradata_size))) {
    return false;
  }
  const Time time = time_from(first_packet.pts, next.time_base);
  const std::int64_t late = timestamp_from(time - next.picture_start, {1, format_.rate});
  const std::int64_t error = timestamp_error_at(format_.rate);
  return late >= -error && std::abs(next.first + late - decoded_end()) <= error;
}

// A cut lies at the sample nearest to its frame. Unless the join starts where the recording did,
// that may be one before or after the sample nearest to the same frame in the result.
void AudioTrackJoiner::end_source(const PacketHandler& write) {
  if (decoder_) decode(nullptr, write);
  const std::int64_t decoded = decoded_end() - source_start_;
  const std::int64_t own_end = source_start_ + std::min(decoded, source_.length.value_or(decoded));
  const bool fits = !source_.is_shard && std::abs(own_end - source_.end) <= 1;
  write_until(fits ? own_end : source_.end, write);
  pending_.clear();
}

void AudioTrackJoiner::decode(const AVPacket* packet, const PacketHandler& write) {
  decoder_->decode(packet, [&](std::span<const float> samples, Time time) {
    if (!to_skip_) {
      const std::int64_t early = samples_before_picture(source_, time);
      if (early < 0) write_until(std::min(source_.first - early, source_.end), write);
      to_skip_ = std::max<std::int64_t>(early, 0);
    }
    const std::int64_t skipped = std::min(*to_skip_, std::ssize(samples) / format_.channels);
    *to_skip_ -= skipped;
    samples = samples.subspan(skipped * format_.channels);
    constexpr std::int64_t longest_packet = 65536;
    if (decoded_end() > source_.end + longest_packet) return;
    pending_.insert(pending_.end(), samples.begin(), samples.end());
    write_until(std::min(decoded_end(), source_.end - 1), write);
  });
}

// Where a timestamp is not exact, it stands for no delay, the declared one or AAC's priming.
std::int64_t AudioTrackJoiner::samples_before_picture(const Source& source, Time time) const {
  const std::int64_t early = timestamp_from(source.picture_start - time, {1, format_.rate});
  if (source.time_base.den == format_.rate) return early;
  for (const int exact : {0, source.codec->initial_padding, 1024}) {
    if (std::abs(early - exact) <= timestamp_error_at(format_.rate)) return exact;
  }
  return early;
}

// Silence follows what has been decoded.
void AudioTrackJoiner::write_until(std::int64_t end, const PacketHandler& write) {
  constexpr std::int64_t block = 4096;
  while (written_ < end) {
    const std::int64_t count = std::min(end - written_, block);
    const std::ptrdiff_t size = count * format_.channels;
    pending_.resize(std::max(size, std::ssize(pending_)));
    encoder_.encode(written_, std::span(pending_).first(size), write);
    pending_.erase(pending_.begin(), pending_.begin() + size);
    written_ += count;
  }
}

void AudioTrackJoiner::finish(const PacketHandler& write) {
  end_source(write);
  if (next_) write_until(next_->end, write);
  encoder_.flush(write);
}

}  // namespace reel
