#include "encoder/clip/clip_index.hpp"

#include <algorithm>

#include "encoder/ffmpeg/audio_timestamps.hpp"

namespace reel {
namespace {

/// Reads on past the end, for frames that are decoded late and for audio that is stored late.
void read_until(const ClipSource& source, Tick from, Tick until, const ClipSource::Reader& take) {
  constexpr int most_reordered_frames = 16;
  int frames_past = 0;
  source.read(from, [&](const Packet& packet) {
    if (packet.is_video() && packet.data->pts >= until && ++frames_past > most_reordered_frames &&
        time_of(packet.data->pts - until, source.rate()) > std::chrono::seconds(2))
      return false;
    return take(packet);
  });
}

bool is_shown(const Packet& frame) { return (frame.data->flags & AV_PKT_FLAG_DISCARD) == 0; }

std::int64_t pixels_in(const StreamInfo& video) {
  return std::int64_t{video.parameters->width} * video.parameters->height;
}

}  // namespace

ClipIndex::ClipIndex(const ClipSource& clip_source, Tick wanted_first, Tick wanted_end,
                     const ClipProgress& progress)
    : source(clip_source),
      first(wanted_first),
      end(wanted_end),
      streams(source.streams),
      track_bytes(streams.size()) {
  for (StreamInfo& stream : streams) stream.lead_in.clear();
  Tick source_end = 0;
  read_until(source, first, end, [&](const Packet& packet) {
    progress.throw_if_cancelled();
    if (!packet.is_video()) return add_audio(packet), true;
    const Tick tick = packet.data->pts;
    if (is_shown(packet)) source_end = std::max(source_end, tick + packet.data->duration);
    if (packet.keyframe && (tick <= first || frames.empty())) {
      frames.clear();
      if (tick > first) {
        first = tick;
        for (StreamInfo& track : streams) track.lead_in.clear();
      }
      streams[0] = *packet.video;
      has_one_header = true;
    } else if (frames.empty() || tick < frames[0].tick) {
      return true;
    }
    frames.push_back({tick, static_cast<std::int64_t>(packet.bytes), packet.keyframe});
    if (packet.keyframe && tick < end && !share_header(*packet.video, streams[0])) {
      has_one_header = false;
      if (pixels_in(*packet.video) > pixels_in(streams[0])) streams[0] = *packet.video;
    }
    return true;
  });

  const auto seconds = [&](Tick tick) { return seconds_in(time_of(tick, source.rate())); };
  end = std::min(end, source_end);
  while (!frames.empty() && frames.back().tick >= end) frames.pop_back();
  if (first >= source_end)
    refuse("the clip starts at {:g} s, and the video ends at {:g} s", seconds(first),
           seconds(source_end));
  if (first >= end || frames.empty()) refuse("the video has no keyframe before the clip's end");
  for (StreamInfo& track : streams) make_contiguous(track.lead_in, track.units);
}

void ClipIndex::add_audio(const Packet& packet) {
  StreamInfo& track = streams[packet.stream];
  const std::int64_t start = first_sample_of(first, source.rate(), track.units.frames);
  const std::int64_t pre_roll = timestamp_from(track.pre_roll, time_base_of(track.units));
  if (packet.data->pts + packet.data->duration <= start - pre_roll) return;
  constexpr std::size_t longest_lead_in = 256;
  if (packet.data->pts < start && track.lead_in.size() < longest_lead_in)
    track.lead_in.push_back(packet);
  if (packet.time < time_of(end, source.rate()))
    track_bytes[packet.stream] += static_cast<std::int64_t>(packet.bytes);
}

void ClipIndex::read(Tick from, Tick until, const ClipSource::Reader& take) const {
  const Tick keyframe = keyframe_for(from);
  bool has_begun = false;
  read_until(source, std::max<Tick>(keyframe, 0), until, [&](const Packet& packet) {
    if (!packet.is_video()) return take(packet);
    has_begun = has_begun || (packet.keyframe && packet.data->pts == keyframe);
    // In an open group, the frames that are shown before its keyframe need the group before.
    return !has_begun || packet.data->pts < keyframe || take(packet);
  });
}

Tick ClipIndex::keyframe_for(Tick tick) const {
  Tick keyframe = frames[0].tick;
  for (const Frame& frame : frames) {
    if (frame.keyframe && frame.tick <= tick) keyframe = frame.tick;
  }
  return keyframe;
}

bool ClipIndex::is_cut_between_packets() const {
  std::vector<Tick> ticks(frames.size());
  std::ranges::transform(frames, ticks.begin(), &Frame::tick);
  std::ranges::sort(ticks);
  return has_one_header && ticks.front() == first && ticks.back() == end - 1 &&
         std::ranges::adjacent_find(ticks) == ticks.end();
}

std::int64_t ClipIndex::video_bytes() const {
  std::int64_t bytes = 0;
  for (const Frame& frame : frames) bytes += frame.tick >= first ? frame.bytes : 0;
  return bytes;
}

}  // namespace reel
