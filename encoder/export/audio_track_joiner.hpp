#pragma once

#include "encoder/export/track_joiner.hpp"
#include "encoder/ffmpeg/audio_decoder.hpp"
#include "encoder/ffmpeg/audio_encoder.hpp"

namespace reel {

/// Decodes each part and encodes the whole. The audio of a recording's parts runs on sample for
/// sample. Any other is cut or padded to the length of its picture. All positions are in samples of
/// the result.
class AudioTrackJoiner final : public TrackJoiner {
 public:
  AudioTrackJoiner(const AudioSpec& spec, const AVCodecParameters& source, int stream);

  StreamInfo stream_info() const override { return encoder_.stream_info(); }

  void begin_part(const Part& part, const AVStream& stream) override;
  void add_packet(Av<AVPacket> packet, const PacketHandler& write) override;
  void finish(const PacketHandler& write) override;

 private:
  /// A part's track.
  struct Source {
    std::shared_ptr<const AVCodecParameters> codec;
    AVRational time_base{};
    Time picture_start{};
    std::int64_t first = 0;  // Its picture's place.
    std::int64_t end = 0;
    std::optional<std::int64_t> length{};  // If the container gives it in samples.
    bool is_shard = false;
  };

  bool has_start_padding(const Source& source, const AVPacket& first_packet) const;
  bool continues_decoder(const Source& next, const AVPacket& first_packet) const;
  void end_source(const PacketHandler& write);
  void decode(const AVPacket* packet, const PacketHandler& write);
  std::int64_t samples_before_picture(const Source& source, Time time) const;
  void write_until(std::int64_t end, const PacketHandler& write);
  std::int64_t decoded_end() const { return written_ + std::ssize(pending_) / format_.channels; }

  PcmFormat format_;
  AudioEncoder encoder_;
  Source source_;               // The one being decoded.
  std::optional<Source> next_;  // Until its first packet.
  std::optional<AudioDecoder> decoder_;
  std::int64_t source_start_ = 0;        // Where its audio was put.
  std::optional<std::int64_t> to_skip_;  // None until its first samples.
  std::vector<float> pending_;           // Decoded, but not yet known to belong to the result.
  std::int64_t written_ = 0;
};

}  // namespace reel
