#pragma once

#include <deque>
#include <optional>

#include "encoder/packets/packet.hpp"

namespace reel {

/// Merges streams so that all sound before a keyframe's time comes before it, and none after.
/// A file, a replay or a stream can then start or end at any keyframe.
class Interleaver {
 public:
  explicit Interleaver(std::size_t stream_count) : lanes_(stream_count) {}

  void add(const Packet& packet);
  void end(int stream) { lanes_.at(stream).ended = true; }
  void end_all();

  /// The next packet, if no earlier one can still come. With `hurry`, the video that is waiting
  /// does not wait for its sound.
  std::optional<Packet> next(bool hurry = false);
  bool all_ended() const;

 private:
  struct Entry {
    Time place;
    Packet packet;
  };
  struct Lane {
    std::deque<Entry> waiting;
    Time place{};
    bool ended = false;
  };

  std::vector<Lane> lanes_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace reel
