#pragma once

#include "capture/core/timeline.hpp"
#include "encoder/ffmpeg/containers.hpp"

namespace reel {

/// Writes packets into a container. Tracks past those that the container holds are left out.
class Muxer {
 public:
  struct Setup {
    Options options{};  // The muxer's own.
    Options metadata{};
    Time origin{};  // The time in the recording that becomes zero.
  };

  /// Writes the header.
  Muxer(const Container& container, AvIo& io, const Streams& streams, const Setup& setup);

  /// Returns false if the packet's track is left out.
  bool write(const Packet& packet);

  /// Where the video so far ends, in the recording's time.
  Time end() const { return end_; }

  /// Writes out all that the muxer holds back.
  void flush();

  /// The markers become chapters. Their times are in the recording, and lie within the packets'.
  void finish(const std::vector<Marker>& markers = {});

 private:
  void add_stream(const Container& container, const StreamInfo& info);
  void add_chapter(const std::string& title, Time start, Time end);
  void check(int status) const;

  AvIo& io_;
  Time origin_;
  Time end_{};
  Av<AVFormatContext> context_;
  std::vector<AVRational> time_bases_;  // Of the packets that come in.
};

}  // namespace reel
