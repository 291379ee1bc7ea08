#pragma once

#include <optional>

#include "encoder/ffmpeg/file_io.hpp"

namespace reel {

/// Reads back the packets of a file that Reel wrote.
class Demuxer {
 public:
  /// `format` is the name of FFmpeg's demuxer. The packets get the time bases of `streams`.
  Demuxer(const std::filesystem::path& path, const char* format, Streams streams);

  /// The file's streams, with their headers as the container holds them.
  const Streams& streams() const { return streams_; }

  /// Gives none at the end of the file. `ends` says where each stream ends, since the demuxer
  /// forgets that the last packet of audio is partly padding.
  std::optional<Packet> read(std::span<const Time> ends);

 private:
  void check(int status) const;

  File file_;
  FileIo io_;
  Av<AVFormatContext> context_;
  Streams streams_;
};

}  // namespace reel
