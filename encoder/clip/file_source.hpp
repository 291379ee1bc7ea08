#pragma once

#include "encoder/clip/clip_source.hpp"
#include "encoder/ffmpeg/input_file.hpp"

namespace reel {

/// A video file from any recorder. Each frame gets the nearest tick of one frame rate.
class FileSource final : public ClipSource {
 public:
  /// Finds the frame rate, unless it is known. Throws unless the file is a video.
  explicit FileSource(const std::filesystem::path& path, std::optional<FrameRate> known_rate = {});

  void read(Tick first, const Reader& take) const override;

 private:
  Packet video_packet(Av<AVPacket> packet, const AVStream& stream) const;

  File file_;  // Kept open, so that each reading is of the same file.
  std::shared_ptr<const StreamInfo> video_;
  Time start_{};  // Of the first frame, in the file's time.
};

}  // namespace reel
