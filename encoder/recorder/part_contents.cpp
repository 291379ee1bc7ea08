#include "encoder/recorder/part_contents.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace reel {

PartContents::PartContents(const std::filesystem::path& path, const PartContents* other) {
  InputFile file(path, other != nullptr ? other->streams[0].parameters.get() : nullptr);
  metadata = file.metadata();
  label = ShardLabel::take_from(metadata);
  chapters = file.chapters();

  audio_bytes.resize(file.audio_streams().size());
  std::vector<std::int64_t> timestamps;
  while (const Av<AVPacket> packet = file.read()) {
    for (std::size_t i = 0; i < audio_bytes.size(); ++i) {
      if (packet->stream_index == file.audio_streams()[i]->index) audio_bytes[i] += packet->size;
    }
    if (packet->stream_index != file.video().index) continue;
    if (packet->pts == AV_NOPTS_VALUE) refuse("it has a frame with no time");
    if (timestamps.empty()) starts_on_keyframe = (packet->flags & AV_PKT_FLAG_KEY) != 0;
    timestamps.push_back(packet->pts);
  }

  const FrameRate rate = label ? label->rate : file.rate(timestamps);
  streams.push_back(file.describe(file.video(), rate));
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
  for (std::size_t i = 0; i < audio_bytes.size(); ++i) {
    const AVCodecParameters& track = *streams[i + 1].parameters;
    const std::int64_t samples = first_sample_of(end, label->rate, track.sample_rate) -
                                 first_sample_of(first, label->rate, track.sample_rate);
    const int bytes = av_get_bits_per_sample(track.codec_id) / 8 * track.ch_layout.nb_channels;
    if (audio_bytes[i] < samples * bytes) return false;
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
