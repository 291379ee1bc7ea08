#include "encoder/export/audio_track_copier.hpp"

#include <algorithm>

#include "encoder/clip/clip_track.hpp"
#include "encoder/ffmpeg/audio_timestamps.hpp"

namespace reel {
namespace {

std::int64_t start_of(const Packet& packet) { return packet.data->pts; }

bool have_same_bytes(const Packet& one, const Packet& other) {
  return std::ranges::equal(std::span(one.data->data, one.bytes),
                            std::span(other.data->data, other.bytes));
}

// Opus's header also has the samples to skip, which are each part's own.
std::vector<std::uint8_t> decoder_setup_of(const AVCodecParameters& codec) {
  std::vector header(codec.extradata, codec.extradata + codec.extradata_size);
  if (codec.codec_id == AV_CODEC_ID_OPUS && header.size() >= 12) header[10] = header[11] = 0;
  return header;
}

/// The sample of `before` at which `next` starts. It may be one off the `nominal` one, since each
/// cut lies at the sample nearest to its frame.
std::optional<std::int64_t> splice_point(const TrackSummary& before, const TrackSummary& next,
                                         std::int64_t nominal) {
  const auto repeated = std::ranges::find_if(before.last_packets, [&](const Packet& packet) {
    return std::abs(start_of(packet) - start_of(next.first_packets[0]) - nominal) <= 1;
  });
  const std::ranges::subrange overlap(repeated, before.last_packets.end());
  if (overlap.empty() || overlap.size() > next.first_packets.size() ||
      !std::ranges::equal(overlap, std::span(next.first_packets).first(overlap.size()),
                          have_same_bytes))
    return std::nullopt;
  return start_of(*repeated) - start_of(next.first_packets[0]);
}

class AudioTrackCopier final : public TrackJoiner {
 public:
  /// Each part's first frame lies at one of the `offsets`, in samples of the result.
  AudioTrackCopier(const StreamInfo& first, int stream, std::vector<std::int64_t> offsets)
      : stream_(stream), offsets_(std::move(offsets)), track_(first, stream, 0, INT64_MAX, {}) {}

  StreamInfo stream_info() const override { return track_.stream_info(); }

  void begin_part(const Part& /*part*/, const AVStream& stream) override {
    timestamps_.emplace(stream, stream_, Time{});
    ++parts_begun_;
  }

  void add_packet(Av<AVPacket> packet, const PacketHandler& write) override {
    Av<AVPacket> moved =
        owned(av_packet_clone(timestamps_->make_exact(std::move(packet)).data.get()));
    moved->pts += offsets_.at(parts_begun_ - 1);
    if (held_ && moved->pts <= held_->pts) return;  // A part repeats the end of the one before.
    // A part's last packet was shortened to end with its video.
    if (held_) held_->duration = moved->pts - held_->pts;
    write_held(write);
    held_ = std::move(moved);
  }

  void finish(const PacketHandler& write) override { write_held(write); }

 private:
  void write_held(const PacketHandler& write) {
    if (!held_) return;
    track_.add(share_packet(std::move(held_), stream_, time_base_of(track_.stream_info().units)),
               write);
  }

  int stream_;
  std::vector<std::int64_t> offsets_;
  std::size_t parts_begun_ = 0;
  std::optional<AudioTimestamps> timestamps_;
  Av<AVPacket> held_;
  ClipTrack track_;
};

}  // namespace

std::unique_ptr<TrackJoiner> audio_track_copier(const std::vector<Part>& parts, int stream) {
  StreamInfo first = parts[0].survey.streams[stream];
  const auto sample_of = [&](std::int64_t frame) {
    return first_sample_of(frame - parts[0].frames.first, parts[0].survey.streams[0].units,
                           first.units.frames);
  };
  std::vector<std::int64_t> offsets;
  const TrackSummary* before = nullptr;
  for (const Part& part : parts) {
    const TrackSummary& track = part.survey.tracks[stream - 1];
    const AVCodecParameters& codec = *part.survey.streams[stream].parameters;
    if (part.survey.start != Time{} || track.has_gaps || track.first_packets.empty() ||
        start_of(track.first_packets.front()) > 0 || codec.codec_id != first.parameters->codec_id ||
        decoder_setup_of(codec) != decoder_setup_of(*first.parameters))
      return nullptr;
    std::int64_t offset = 0;
    if (before != nullptr) {
      const auto splice =
          splice_point(*before, track, sample_of(part.frames.first) - offsets.back());
      if (!splice) return nullptr;
      offset = offsets.back() + *splice;
    }
    offsets.push_back(offset);
    before = &track;
  }
  // Audio that is shorter or longer than the video has to be padded or cut.
  const std::int64_t end = sample_of(parts.back().frames.end) - offsets.back();
  if (before->end() + 1 < end || start_of(before->last_packets.back()) > end) return nullptr;

  for (const Packet& packet : parts[0].survey.tracks[stream - 1].first_packets) {
    if (start_of(packet) < 0) first.lead_in.push_back(packet);
  }
  return std::make_unique<AudioTrackCopier>(first, stream, std::move(offsets));
}

}  // namespace reel
