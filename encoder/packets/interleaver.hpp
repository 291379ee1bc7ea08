#pragma once

#include <deque>
#include <optional>

#include "encoder/packets/packet.hpp"

namespace reel {

/// Merges streams so that all audio before a keyframe's time comes before it, and none after.
/// A file, a replay or a stream can then start or end at any keyframe.
class Interleaver {
 public:
  explicit Interleaver(std::size_t stream_count) : queues_(stream_count) {}

  void add(const Packet& packet);
  void end(int stream) { queues_.at(stream).ended = true; }
  void end_all();

  /// The next packet, if no earlier one can still come. With `video_first`, the video that is
  /// waiting does not wait for its audio.
  std::optional<Packet> next(bool video_first = false);
  bool all_ended() const;

 private:
  struct Entry {
    Time order_time;
    Packet packet;
  };
  struct StreamQueue {
    std::deque<Entry> waiting;
    Time order_time{};
    bool ended = false;
  };

  std::vector<StreamQueue> queues_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace reel
