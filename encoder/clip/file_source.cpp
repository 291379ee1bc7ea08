#include "encoder/clip/file_source.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "encoder/ffmpeg/audio_timestamps.hpp"

namespace reel {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_tracks = 8;
constexpr std::size_t frames_to_judge_by = 600;

/// The sorted timestamps of the first frames that are shown.
std::vector<std::int64_t> first_timestamps(InputFile& file) {
  std::vector<std::int64_t> timestamps;
  while (timestamps.size() < frames_to_judge_by) {
    const Av<AVPacket> packet = file.read();
    if (!packet) break;
    if (packet->stream_index == file.video().index && packet->pts != AV_NOPTS_VALUE &&
        (packet->flags & AV_PKT_FLAG_DISCARD) == 0)
      timestamps.push_back(packet->pts);
  }
  if (timestamps.empty()) refuse("it has no frames");
  std::ranges::sort(timestamps);
  return timestamps;
}

// Matroska rounds each time to the millisecond, and a file that was copied from one keeps that.
bool lie_on_grid(const std::vector<Time>& times, FrameRate rate) {
  Tick last = -1;
  for (const Time time : times) {
    const Tick tick = std::llround(ticks_in(time, rate));
    if (std::exchange(last, tick) == tick || abs(time - time_of(tick, rate)) > 1100us) return false;
  }
  return true;
}

/// For frames that come at uneven times: the rate of their faster stretches, which is the `likely`
/// one or a whole number.
FrameRate rate_near(const std::vector<Time>& times, double likely) {
  std::vector<Time> steps(times.size() - 1);
  std::ranges::transform(std::span(times).subspan(1), times, steps.begin(), std::minus());
  std::erase(steps, Time{});
  if (steps.empty()) return 30;
  std::ranges::sort(steps);
  // A longer step is no jitter, but stands for frames that were left out.
  steps.erase(std::ranges::upper_bound(steps, steps[steps.size() / 4] * 15 / 8), steps.end());
  const double mean = seconds_in(std::reduce(steps.begin(), steps.end()) / std::ssize(steps));
  if (likely >= 1 && likely <= 1000 && std::abs(likely * mean - 1) < 0.01) return likely;
  return static_cast<int>(std::lround(std::clamp(1 / mean, 15.0, 240.0)));
}

FrameRate rate_of(const InputFile& file, std::vector<std::int64_t> timestamps) {
  const AVStream& video = file.video();
  std::vector<Time> times;
  times.reserve(timestamps.size());
  for (const std::int64_t first = timestamps[0]; std::int64_t & timestamp : timestamps) {
    timestamp -= first;
    times.push_back(time_from(timestamp, video.time_base));
  }
  const Result<FrameRate> stated = attempt([&] { return file.rate(timestamps); });
  const double mean = av_q2d(video.avg_frame_rate);
  for (const double rate : {stated ? stated->per_second() : 0, av_q2d(video.r_frame_rate), mean}) {
    // Any frames lie on a grid that is fine enough.
    const bool is_likely = rate >= 0.01 && rate <= 1000 && (rate <= 240 || rate <= 1.01 * mean);
    if (is_likely && lie_on_grid(times, rate)) return rate;
  }
  return rate_near(times, av_q2d(video.r_frame_rate));
}

/// With intra refresh, H.264 marks predicted frames as keyframes, though the picture is whole only
/// many frames later.
bool is_predicted_h264(const AVPacket& packet, const AVCodecParameters& video) {
  const bool has_long_lengths =
      video.extradata_size > 4 && video.extradata[0] == 1 && (video.extradata[4] & 3) == 3;
  if (video.codec_id != AV_CODEC_ID_H264 || !has_long_lengths) return false;
  for (std::int64_t at = 0; at + 6 <= packet.size;
       at += 4 + std::int64_t{AV_RB32(packet.data + at)}) {
    constexpr int slice_without_idr = 1;
    if ((packet.data[at + 4] & 31) != slice_without_idr) continue;
    const int start =
        packet.data[at + 5];  // Macroblock 0, and the slice's type: 2 and 7 are intra.
    return start != 0b1'0001000 && start >> 4 != 0b1'011;
  }
  return false;
}

StreamInfo describe_track(const InputFile& file, const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  const int channels = codec.ch_layout.nb_channels;
  if (channels < 1 || channels > 8 || codec.sample_rate < 1000 || codec.sample_rate > 768'000)
    refuse("its sound has {} channels at {} Hz", channels, codec.sample_rate);
  StreamInfo track = file.describe(stream, codec.sample_rate);
  track.pre_roll = pre_roll_of(codec);
  return track;
}

}  // namespace

FileSource::FileSource(const std::filesystem::path& path, std::optional<FrameRate> known_rate)
    : file_(path, File::Access::read) {
  if (!file_.is_regular()) refuse("it is not a file");
  InputFile file(file_.path_for_reading());
  const std::vector<std::int64_t> timestamps = first_timestamps(file);
  start_ = time_from(timestamps[0], file.video().time_base);
  streams.push_back(
      file.describe(file.video(), known_rate ? *known_rate : rate_of(file, timestamps)));
  video_ = std::make_shared<const StreamInfo>(streams[0]);
  if (file.audio_streams().size() > most_tracks)
    log(LogLevel::warning, "a clip keeps only the first {} tracks of sound", most_tracks);
  for (const AVStream* stream : file.audio_streams()) {
    if (streams.size() <= most_tracks) streams.push_back(describe_track(file, *stream));
  }
  metadata = file.metadata();
  metadata.erase("creation_time");
  markers = file.chapters();
  for (Marker& marker : markers) marker.time -= start_;
  const auto named = attempt([&] { return &container_for(extension_of(path)); });
  container = named ? named.value() : &container_for("mkv");
  is_rotated = file.is_rotated();
}

void FileSource::read(Tick first, const Reader& take) const {
  // A second earlier, for the audio that the first frame needs and for B-frames.
  const Time earlier = time_of(first, rate()) - 1s;
  for (bool seeks = earlier > Time{};; seeks = false) {
    InputFile file(file_.path_for_reading());
    if (seeks && !file.seek(start_ + earlier)) continue;
    std::vector<AudioTimestamps> timestamps;
    for (int track = 1; track < std::ssize(streams); ++track)
      timestamps.emplace_back(*file.audio_streams().at(track - 1), track, start_);
    bool has_video = false;
    while (Av<AVPacket> packet = file.read()) {
      const std::optional<std::size_t> track = file.audio_track_of(*packet);
      if (packet->stream_index == file.video().index) {
        const Packet frame = video_packet(std::move(packet), file.video());
        // Without an index, a seek can end up anywhere.
        if (seeks && !has_video && (!frame.keyframe || frame.data->pts > first)) break;
        has_video = true;
        if (!take(frame)) return;
      } else if (track && *track < timestamps.size() && (has_video || !seeks)) {
        if (!take(timestamps[*track].make_exact(std::move(packet)))) return;
      }
    }
    if (has_video || !seeks) return;
  }
}

Packet FileSource::video_packet(Av<AVPacket> packet, const AVStream& stream) const {
  if (packet->pts == AV_NOPTS_VALUE) refuse("it has a frame with no time");
  const AVRational tick = time_base_of(rate());
  const double seconds = static_cast<double>(packet->pts) * av_q2d(stream.time_base);
  if (std::abs(seconds - seconds_in(start_)) > 1e7) refuse("it has a frame whose time is damaged");
  packet->pts = timestamp_from(time_from(packet->pts, stream.time_base) - start_, tick);
  packet->dts = AV_NOPTS_VALUE;
  if ((packet->flags & AV_PKT_FLAG_KEY) != 0 && packet->pts > 0 &&
      is_predicted_h264(*packet, *stream.codecpar))
    packet->flags &= ~AV_PKT_FLAG_KEY;
  packet->duration =
      std::clamp<std::int64_t>(av_rescale_q(packet->duration, stream.time_base, tick), 1, INT_MAX);
  Packet shared = share_packet(std::move(packet), 0, tick);
  shared.video = video_;
  return shared;
}

}  // namespace reel
