#include <reel/export.hpp>

#include <algorithm>

#include "encoder/export/audio_track_copier.hpp"
#include "encoder/export/audio_track_joiner.hpp"
#include "encoder/ffmpeg/timecode.hpp"
#include "encoder/outputs/file_options.hpp"
#include "encoder/packets/decoding_times.hpp"
#include "encoder/recorder/destination.hpp"
#include "encoder/recorder/plan.hpp"
#include "encoder/recorder/settings.hpp"

namespace reel {
namespace {

using Tracks = std::vector<std::unique_ptr<TrackJoiner>>;

/// Gives each video packet its PTS and DTS.
class TimestampGenerator {
 public:
  explicit TimestampGenerator(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      const Tick offset = part.frames.first - parts[0].frames.first;
      for (const Tick tick : part.survey.ticks) presentation_ticks_.push_back(offset + tick);
    }
    decoding_ticks_ = decoding_times_for(presentation_ticks_);
  }

  std::ptrdiff_t frames() const { return std::ssize(presentation_ticks_); }
  std::ptrdiff_t stamped() const { return next_; }

  void stamp(AVPacket& packet) {
    if (next_ == frames()) refuse("it changed while it was read");
    packet.pts = presentation_ticks_[next_];
    packet.dts = decoding_ticks_[next_];
    packet.duration = 1;
    ++next_;
  }

 private:
  std::vector<Tick> presentation_ticks_;
  std::vector<Tick> decoding_ticks_;
  std::ptrdiff_t next_ = 0;
};

void check_container(const Container& container, const Streams& streams) {
  const AVCodecParameters& video = *streams[0].parameters;
  if (container.kind != Container::Kind::video || container.live) {
    refuse("a join copies the video, so it cannot make {}; name the file .mp4, .mkv, .mov or .webm",
           container.name);
  }
  if (!container.holds(video.codec_id) ||
      (video.format == AV_PIX_FMT_YUVA420P && container.with_alpha.empty())) {
    refuse("{} does not hold the parts' {}; name the file .mkv, or make the parts with {}",
           container.name, avcodec_get_name(video.codec_id), container.usual_codecs);
  }
}

/// The audio is what one run with the shards' settings would have had.
AudioSpec plan_joined_audio(Settings settings, const Container& container,
                            const PartContents& part) {
  const AVCodecID codec = part.streams[0].parameters->codec_id;
  settings.lossless = part.label ? part.label->is_lossless() : codec == AV_CODEC_ID_FFV1;
  if (codec == AV_CODEC_ID_PRORES && settings.audio_codec == AudioCodec::automatic) {
    settings.audio_codec = AudioCodec::pcm;
  }
  return plan_audio(settings, container);
}

std::vector<Marker> joined_chapters(const std::vector<Part>& parts) {
  std::vector<Marker> markers;
  for (const Part& part : parts) {
    const Time offset =
        time_of(part.frames.first - parts[0].frames.first, part.survey.streams[0].units);
    for (const auto& [time, title] : part.survey.chapters) {
      // A muxer puts this before a first marker that is not at the start.
      if (time == Time{} && title == "Start" && part.survey.chapters.size() > 1) continue;
      markers.push_back({offset + time, title});
    }
  }
  return markers;
}

void copy_part(const Part& part, TimestampGenerator& timestamps, const Tracks& tracks,
               const PacketHandler& write) {
  InputFile file(part.path);
  const std::ptrdiff_t before = timestamps.stamped();
  for (std::size_t i = 0; i < tracks.size(); ++i)
    tracks[i]->begin_part(part, *file.audio_streams().at(i));
  while (Av<AVPacket> packet = file.read()) {
    if (const std::optional<std::size_t> track = file.audio_track_of(*packet)) {
      tracks.at(*track)->add_packet(std::move(packet), write);
      continue;
    }
    if (packet->stream_index != file.video().index) continue;
    timestamps.stamp(*packet);
    write(share_packet(std::move(packet), 0, time_base_of(part.survey.streams[0].units)));
  }
  if (timestamps.stamped() - before != std::ssize(part.survey.ticks))
    refuse("it changed while it was read");
}

Tracks joiners_for(const std::vector<Part>& parts, const Settings& settings,
                   const Container& container) {
  const PartContents& first = parts[0].survey;
  const AudioSpec audio = plan_joined_audio(settings, container, first);
  Tracks tracks;
  for (int i = 1; i < std::ssize(first.streams); ++i) {
    const AVCodecParameters& source = *first.streams[i].parameters;
    const bool may_copy = is_lossy(source.codec_id) && !audio.bitrate &&
                          audio.codec == avcodec_get_name(source.codec_id);
    std::unique_ptr<TrackJoiner> copier = may_copy ? audio_track_copier(parts, i) : nullptr;
    tracks.push_back(copier ? std::move(copier)
                            : std::make_unique<AudioTrackJoiner>(audio, source, i));
  }
  return tracks;
}

void write_joined(const std::vector<Part>& parts, const FileOptions& options,
                  const Tracks& tracks) {
  const Streams& sources = parts[0].survey.streams;
  TimestampGenerator timestamps(parts);
  Streams streams{sources[0]};
  std::int64_t max_packets = timestamps.frames();
  for (int i = 1; i < std::ssize(sources); ++i) {
    StreamInfo& track = streams.emplace_back(tracks[i - 1]->stream_info());
    track.title = sources[i].title;
    constexpr int shortest_packet = 960;
    const std::int64_t samples = first_sample_of(parts.back().frames.end - parts[0].frames.first,
                                                 sources[0].units, track.units.frames);
    std::int64_t copies = 0;
    for (const Part& part : parts) copies += part.survey.tracks[i - 1].packets;
    max_packets += 8 + std::max(samples / shortest_packet, copies);
  }
  const std::vector<Marker> chapters = joined_chapters(parts);

  check_name_is_free(options.path, options.overwrite);
  DraftFile draft(options.path);
  FileIo io(draft.file(), FileIo::Direction::write);
  Muxer muxer(*options.container, io, streams,
              options.plain({}, options.index_bytes(streams, max_packets, chapters)));
  const PacketHandler write = [&](const Packet& packet) { muxer.write(packet); };
  for (const Part& part : parts)
    with_part_name_in_errors(part.name, [&] { copy_part(part, timestamps, tracks, write); });
  for (const auto& track : tracks) track->finish(write);
  muxer.finish(chapters);
  draft.save(options.overwrite);
}

}  // namespace

Status join(const std::string& output, const std::vector<std::string>& parts,
            const Settings& settings) {
  return attempt([&] {
    check_ranges(settings);
    const std::vector<Part> checked = checked_parts(parts);
    Destination::with_name_in_errors(output, [&] {
      const Destination destination(output);
      const PartContents& first = checked[0].survey;
      check_container(destination.container(), first.streams);
      FileOptions options = destination.file_options(settings);
      check_timecode(options.metadata, first.streams[0].units);
      Options inherited = first.metadata;
      if (!attempt([&] { check_timecode(inherited, first.streams[0].units); }))
        inherited.erase("timecode");
      options.metadata.merge(inherited);
      std::error_code absent;
      for (const Part& part : checked) {
        if (equivalent(part.path, options.path, absent))
          refuse("it is one of the parts; choose another name");
      }
      write_joined(checked, options, joiners_for(checked, settings, destination.container()));
    });
  });
}

}  // namespace reel
