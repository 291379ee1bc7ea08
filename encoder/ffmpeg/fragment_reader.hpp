#pragma once

#include "base/file.hpp"
#include "encoder/ffmpeg/fragment_tables.hpp"
#include "encoder/ffmpeg/mp4_box.hpp"
#include "encoder/ffmpeg/muxer.hpp"

namespace reel {

/// Reads back the packets of a fragmented MP4 that a Muxer wrote. Unlike FFmpeg's demuxer it can
/// leave the media unread, and it holds only one fragment's table at a time.
class FragmentReader {
 public:
  FragmentReader(const std::filesystem::path& path, const Muxer& writer,
                 const FragmentTables& tables);

  /// The file's streams, with their headers as the container holds them.
  const Streams& streams() const { return streams_; }

  enum class Media { read, skip };

  /// Hands on each packet in the file's order, with its time in the recording and its `pos`. With
  /// `skip`, it has the right size but holds zeros, unless a muxer would look into it.
  void read(Media media, const PacketHandler& handle);

 private:
  struct Sample {
    std::uint32_t duration = 0;
    std::uint32_t size = 0;
    std::uint32_t flags = 0;
    std::int32_t pts_offset = 0;
  };

  /// What the boxes so far say of a track's next sample. Times are in the file's units.
  struct Cursor {
    int stream = 0;
    std::int64_t position = 0;
    std::int64_t dts = 0;
    Sample defaults{};
  };

  void read_track_fragment(BoxReader boxes, std::int64_t fragment, const PacketHandler& handle);
  void read_run(BoxReader run, Cursor& cursor, std::int64_t fragment, const PacketHandler& handle);
  Packet packet_of(const Sample& sample, const Cursor& cursor);
  void read_at(std::int64_t position, std::span<std::uint8_t> bytes);

  File file_;
  const Muxer& writer_;
  const FragmentTables& tables_;
  Streams streams_;
  std::vector<AVRational> time_bases_;  // The file's.
  Media media_ = Media::read;
  std::vector<std::optional<std::int64_t>> first_dts_;
  std::int64_t packets_ = 0;
  std::int64_t file_bytes_ = 0;
  Av<AVBufferRef> zeros_;
};

}  // namespace reel
