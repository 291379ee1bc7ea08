#pragma once

#include "base/clock.hpp"
#include "capture/core/timeline.hpp"
#include "encoder/ffmpeg/file_io.hpp"

namespace reel {

/// Reads a video file whose streams are not known in advance, such as a part to be joined.
class InputFile {
 public:
  /// Throws unless it is MP4, QuickTime, Matroska or WebM, with video in it.
  explicit InputFile(const std::filesystem::path& path);

  const AVStream& video() const { return *video_; }
  const std::vector<const AVStream*>& audio_streams() const { return audio_streams_; }

  /// Which of the `audio_streams` a packet belongs to, if any.
  std::optional<std::size_t> audio_track_of(const AVPacket& packet) const;

  /// The video's rate, as the file gives it or as the timestamps of all its frames show it.
  FrameRate rate(std::span<const std::int64_t> timestamps) const;

  /// With the keys in lower case, and without those that describe only the container.
  Options metadata() const;
  std::vector<Marker> chapters() const;

  /// What another container needs to hold the same packets. The video's pixel format and colours
  /// are known only once a keyframe has been read, or if it has the same header as `known`.
  StreamInfo describe(const AVStream& stream, FrameRate units,
                      const AVCodecParameters* known = nullptr) const;

  /// Whether a player is to turn or mirror the picture.
  bool is_rotated() const;

  /// Goes to the last keyframe up to this time in the file, as far as an index tells.
  bool seek(Time time);

  /// Null at the end of the file, or where it is cut off.
  Av<AVPacket> read();

 private:
  File file_;
  FileIo io_;
  Av<AVFormatContext> context_;
  const AVStream* video_ = nullptr;
  std::vector<const AVStream*> audio_streams_;
  Av<AVPacket> first_keyframe_;
};

}  // namespace reel
