#pragma once

#include "encoder/export/parts.hpp"
#include "encoder/ffmpeg/codec.hpp"

namespace reel {

/// Makes one audio track of a join from that track of each part, in order.
class TrackJoiner {
 public:
  virtual ~TrackJoiner() = default;

  virtual StreamInfo stream_info() const = 0;
  virtual void begin_part(const Part& part, const AVStream& stream) = 0;
  virtual void add_packet(Av<AVPacket> packet, const PacketHandler& write) = 0;
  virtual void finish(const PacketHandler& write) = 0;
};

}  // namespace reel
