#pragma once

#include "encoder/ffmpeg/av.hpp"
#include "encoder/packets/packet.hpp"

namespace reel {

/// Gives the packets of one audio track of a file exact timestamps, whatever its container rounds.
class AudioTimestamps {
 public:
  /// They count samples from `zero`, a time in the file. The packets get `track` as their stream.
  AudioTimestamps(const AVStream& stream, int track, Time zero)
      : stream_(stream), track_(track), zero_(zero) {}

  /// Takes the packets in order. Afterwards a timestamp alone says where the samples lie.
  Packet make_exact(Av<AVPacket> packet);

 private:
  const AVStream& stream_;
  int track_;
  Time zero_;
  std::optional<std::int64_t> next_sample_;
};

/// Corrects the packets that start before the first frame, of which only the last is sure to have
/// an exact timestamp.
void make_contiguous(std::vector<Packet>& lead_in, FrameRate units);

}  // namespace reel
