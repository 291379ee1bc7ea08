#pragma once

#include <optional>

#include "encoder/ffmpeg/async_file_io.hpp"
#include "encoder/outputs/file_options.hpp"
#include "encoder/packets/packet_sink.hpp"

namespace reel {

/// A short file, written in one pass, that takes its name only when it is whole.
class ClipOutput final : public PacketSink {
 public:
  ClipOutput(FileOptions options, SinkContext& context);

  void begin(const Streams& streams, Time origin) override;
  void write(const Packet& packet) override;
  void finish() override;

 private:
  FileOptions options_;
  SinkContext& context_;
  DraftFile draft_;
  AsyncFileIo io_;
  Time origin_{};
  std::optional<Muxer> muxer_;
};

}  // namespace reel
