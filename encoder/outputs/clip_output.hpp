#pragma once

#include <optional>

#include "encoder/ffmpeg/async_file_io.hpp"
#include "encoder/outputs/file_options.hpp"
#include "encoder/packets/packet_sink.hpp"

namespace reel {

/// A short file, written in one pass, that takes its name only when it is whole.
class ClipOutput final : public PacketSink {
 public:
  ClipOutput(FileOptions options, SinkHost& host);

  void begin(const Streams& streams, Time origin) override;
  void write(const Packet& packet) override;
  void finish() override;

 private:
  FileOptions options_;
  SinkHost& host_;
  DraftFile draft_;
  WriteBehind io_;
  Time origin_{};
  std::optional<Muxer> muxer_;
};

}  // namespace reel
