#include "encoder/recorder/part_contents.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "encoder/ffmpeg/audio_timestamps.hpp"

namespace reel {

void TrackSummary::add(const Packet& packet, int sample_rate) {
  constexpr std::size_t packets_kept = 16;
  ++packets;
  bytes += static_cast<std::int64_t>(packet.bytes);
  if (packet.data->pts < 0 && first_packets.size() < packets_kept &&
      (first_packets.empty() || first_packets.back().data->pts < 0)) {
    first_packets.push_back(packet);
    make_contiguous(first_packets, sample_rate);
    return last_packets.assign(first_packets.begin(), first_packets.end());
  }
  if (!last_packets.empty() && (packet.data->pts != end() || packet.data->pts < 0)) has_gaps = true;
  if (first_packets.size() < packets_kept) first_packets.push_back(packet);
  if (last_packets.size() == packets_kept) last_packets.pop_front();
  last_packets.push_back(packet);
}

std::int64_t TrackSummary::end() const {
  return last_packets.back().data->pts + last_packets.back().data->duration;
}

PartContents::PartContents(const std::filesystem::path& path, const PartContents* other) {
  InputFile file(path);
  metadata = file.metadata();
  label = ShardLabel::take_from(metadata);
  chapters = file.chapters();

  std::vector<AudioTimestamps> audio;
  for (const AVStream* track : file.audio_streams())
    audio.emplace_back(*track, static_cast<int>(audio.size()) + 1, Time{});
  tracks.resize(audio.size());
  std::vector<std::int64_t> timestamps;
  while (Av<AVPacket> packet = file.read()) {
    if (const std::optional<std::size_t> track = file.audio_track_of(*packet)) {
      tracks[*track].add(audio[*track].make_exact(std::move(packet)),
                         file.audio_streams()[*track]->codecpar->sample_rate);
      continue;
    }
    if (packet->stream_index != file.video().index) continue;
    if (packet->pts == AV_NOPTS_VALUE) refuse("it has a frame with no time");
    if (timestamps.empty()) starts_on_keyframe = (packet->flags & AV_PKT_FLAG_KEY) != 0;
    timestamps.push_back(packet->pts);
  }

  const FrameRate rate = label ? label->rate : file.rate(timestamps);
  streams.push_back(file.describe(file.video(), rate,
                                  other != nullptr ? other->streams[0].parameters.get() : nullptr));
  for (const AVStream* track : file.audio_streams()) {
    streams.push_back(file.describe(*track, track->codecpar->sample_rate));
  }
  const auto time_at = [&](std::int64_t stamp) { return time_from(stamp, file.video().time_base); };
  if (!timestamps.empty()) start = time_at(std::ranges::min(timestamps));
  for (const std::int64_t stamp : timestamps)
    ticks.push_back(timestamp_from(time_at(stamp) - start, time_base_of(rate)));
}

bool PartContents::is_finished() const {
  const auto [first, end] = label->frames;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const AVCodecParameters& track = *streams[i + 1].parameters;
    const std::int64_t samples = first_sample_of(end, label->rate, track.sample_rate) -
                                 first_sample_of(first, label->rate, track.sample_rate);
    const int bytes = av_get_bits_per_sample(track.codec_id) / 8 * track.ch_layout.nb_channels;
    if (tracks[i].bytes < samples * bytes) return false;
  }
  return std::ssize(ticks) == end - first;
}

ShardState state_of_shard(const std::filesystem::path& path, const ShardLabel& label) {
  const Result<PartContents> found = attempt([&] { return PartContents(path); });
  if (found && found->label == label) {
    return found->is_finished() ? ShardState::finished : ShardState::unfinished;
  }
  // A run that was killed early leaves nothing, or a header too short to open.
  const Result<bool> is_cut_short = attempt([&] {
    File file(path, File::Access::read);
    std::string start(4096, '\0');
    if (!file.is_regular()) return false;
    start.resize(file.read({reinterpret_cast<std::uint8_t*>(start.data()), start.size()}));
    return start.empty() || (!found && start.find(label.job) != std::string::npos);
  });
  return is_cut_short && is_cut_short.value() ? ShardState::unfinished
                                              : ShardState::absent_or_other;
}

}  // namespace reel
