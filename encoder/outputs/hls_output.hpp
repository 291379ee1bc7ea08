#pragma once

#include <optional>

#include "encoder/ffmpeg/file_io.hpp"
#include "encoder/outputs/file_options.hpp"
#include "encoder/packets/packet_sink.hpp"

namespace reel {

/// A playlist that grows, and beside it a segment for each keyframe interval (RFC 8216).
/// FFmpeg's own HLS muxer would read the user's path as a pattern, and overwrite segments unasked.
class HlsOutput final : public PacketSink {
 public:
  HlsOutput(FileOptions options, Time keyframe_interval, SinkContext& context);
  ~HlsOutput() override;

  void begin(const Streams& streams, Time origin) override;
  void write(const Packet& packet) override;
  void finish() override;

 private:
  void open_segment();
  void list_segment(Time end);
  void append(std::string_view lines);

  FileOptions options_;
  Time interval_;
  SinkContext& context_;
  ReservedFile playlist_;
  int segment_number_ = 0;
  Time segment_start_{};
  std::int64_t listed_bytes_ = 0;  // Of the playlist, up to its last whole entry.
  bool segment_is_listed_ = false;
  bool is_finished_ = false;
  std::unique_ptr<File> segment_;
  std::optional<FileIo> io_;
  std::optional<Muxer> muxer_;
};

}  // namespace reel
