#include <reel/export.hpp>

#include <algorithm>
#include <deque>

#include "encoder/export/parts.hpp"
#include "encoder/ffmpeg/audio_decoder.hpp"
#include "encoder/outputs/file_options.hpp"
#include "encoder/recorder/destination.hpp"
#include "encoder/recorder/plan.hpp"
#include "encoder/recorder/settings.hpp"

namespace reel {
namespace {

/// Times for decoding, which Matroska does not keep: the times for showing, sorted, and as many
/// frames early as the deepest reordering needs.
class DecodingClock {
 public:
  explicit DecodingClock(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      const Tick offset = part.frames.first - parts[0].frames.first;
      for (const Tick tick : part.survey.ticks) shown_.push_back(offset + tick);
    }
    sorted_ = shown_;
    std::ranges::sort(sorted_);
    for (std::ptrdiff_t i = 0; i < frames(); ++i) {
      lead_ = std::max(lead_, i - (std::ranges::lower_bound(sorted_, shown_[i]) - sorted_.begin()));
    }
  }

  std::ptrdiff_t frames() const { return std::ssize(shown_); }
  std::ptrdiff_t stamped() const { return next_; }

  void stamp(AVPacket& packet) {
    if (next_ == frames()) refuse("it changed while it was read");
    packet.pts = shown_[next_];
    packet.dts = next_ < lead_ ? next_ - lead_ : sorted_[next_ - lead_];
    packet.duration = 1;
    ++next_;
  }

 private:
  std::vector<Tick> shown_;
  std::vector<Tick> sorted_;
  std::ptrdiff_t lead_ = 0;
  std::ptrdiff_t next_ = 0;
};

/// One track of the result. Each part's sound is cut or padded to the length of its picture.
class JoinedTrack {
 public:
  JoinedTrack(const AudioSpec& spec, const AVCodecParameters& source, int stream)
      : format_{source.sample_rate, source.ch_layout.nb_channels},
        encoder_(spec, format_, stream) {}

  StreamInfo stream_info() const { return encoder_.stream_info(); }

  void begin_part(const Part& part, const AVStream& stream) {
    const FrameRate rate = part.survey.streams[0].units;
    room_ = first_sample_of(part.frames.end, rate, format_.rate) -
            first_sample_of(part.frames.first, rate, format_.rate);
    picture_start_ = part.survey.start;
    decoder_.emplace(stream);
  }

  /// Null ends the part.
  void take(const AVPacket* packet, const PacketHandler& write) {
    decoder_->decode(packet, [&](std::span<const float> samples, Time time) {
      if (picture_start_) {
        early_ = timestamp_from(*std::exchange(picture_start_, {}) - time, {1, format_.rate});
        add_silence(-early_, write);
      }
      const std::int64_t cut =
          std::clamp<std::int64_t>(early_, 0, std::ssize(samples) / format_.channels);
      early_ -= cut;
      add(samples.subspan(cut * format_.channels), write);
    });
    if (packet == nullptr) add_silence(room_, write);
  }

  void flush(const PacketHandler& write) { encoder_.flush(write); }

 private:
  void add(std::span<const float> samples, const PacketHandler& write) {
    const std::int64_t count =
        std::min<std::int64_t>(room_, std::ssize(samples) / format_.channels);
    if (count > 0) encoder_.encode(place_, samples.first(count * format_.channels), write);
    place_ += count;
    room_ -= count;
  }

  void add_silence(std::int64_t count, const PacketHandler& write) {
    constexpr std::int64_t block = 4096;
    for (count = std::min(count, room_); count > 0; count -= block) {
      add(std::vector<float>(std::min(count, block) * format_.channels), write);
    }
  }

  PcmFormat format_;
  AudioEncoder encoder_;
  std::optional<TrackDecoder> decoder_;
  std::optional<Time> picture_start_;  // Until the part's first samples.
  std::int64_t early_ = 0;             // Samples before the picture, such as an encoder's priming.
  std::int64_t room_ = 0;
  std::int64_t place_ = 0;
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

/// The sound is what one run with the shards' settings would have had.
AudioSpec plan_joined_sound(Settings settings, const Container& container, const PartSurvey& part) {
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

void copy_part(const Part& part, DecodingClock& clock, std::deque<JoinedTrack>& tracks,
               const PacketHandler& write) {
  PartFile file(part.path, part.survey.streams[0].parameters.get());
  const std::ptrdiff_t before = clock.stamped();
  for (std::size_t i = 0; i < tracks.size(); ++i) tracks[i].begin_part(part, *file.sound().at(i));
  while (Av<AVPacket> packet = file.read()) {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      if (packet->stream_index == file.sound()[i]->index) tracks[i].take(packet.get(), write);
    }
    if (packet->stream_index != file.video().index) continue;
    clock.stamp(*packet);
    write(share_packet(std::move(packet), 0, time_base_of(part.survey.streams[0].units)));
  }
  if (clock.stamped() - before != std::ssize(part.survey.ticks))
    refuse("it changed while it was read");
  for (JoinedTrack& track : tracks) track.take(nullptr, write);
}

void write_joined(const std::vector<Part>& parts, const FileOptions& options,
                  const AudioSpec& sound) {
  const Streams& sources = parts[0].survey.streams;
  DecodingClock clock(parts);
  Streams streams{sources[0]};
  std::deque<JoinedTrack> tracks;
  std::int64_t most_packets = clock.frames();
  for (int i = 1; i < std::ssize(sources); ++i) {
    StreamInfo& track =
        streams.emplace_back(tracks.emplace_back(sound, *sources[i].parameters, i).stream_info());
    track.title = sources[i].title;
    constexpr int shortest_packet = 960;
    most_packets += 8 + first_sample_of(parts.back().frames.end - parts[0].frames.first,
                                        sources[0].units, track.units.frames) /
                            shortest_packet;
  }
  const std::vector<Marker> chapters = joined_chapters(parts);

  check_name_is_free(options.path, options.overwrite);
  DraftFile draft(options.path);
  FileIo io(draft.file(), FileIo::Direction::write);
  Muxer muxer(*options.container, io, streams,
              options.plain({}, options.index_bytes(streams, most_packets, chapters)));
  const PacketHandler write = [&](const Packet& packet) { muxer.write(packet); };
  for (const Part& part : parts)
    reading_part(part.name, [&] { copy_part(part, clock, tracks, write); });
  for (JoinedTrack& track : tracks) track.flush(write);
  muxer.finish(chapters);
  draft.file().sync();
  draft.publish(options.overwrite);
}

}  // namespace

Status join(const std::string& output, const std::vector<std::string>& parts,
            const Settings& settings) {
  return attempt([&] {
    check_ranges(settings);
    const std::vector<Part> fitting = fitting_parts(parts);
    Destination::naming(output, [&] {
      const Destination destination(output);
      const PartSurvey& first = fitting[0].survey;
      check_container(destination.container(), first.streams);
      FileOptions options = destination.file_options(settings);
      options.metadata.insert(first.metadata.begin(), first.metadata.end());
      std::error_code absent;
      for (const Part& part : fitting) {
        if (equivalent(part.path, options.path, absent))
          refuse("it is one of the parts; choose another name");
      }
      write_joined(fitting, options, plan_joined_sound(settings, destination.container(), first));
    });
  });
}

}  // namespace reel
