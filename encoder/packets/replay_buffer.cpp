#include "encoder/packets/replay_buffer.hpp"

#include <algorithm>
#include <utility>

#include "base/clock.hpp"

namespace reel {

std::vector<PacketGroup> ReplayBuffer::add(const Packet& packet) {
  const auto close_newest = [&] {
    newest_.shrink_to_fit();
    older_.push_back(std::make_shared<const std::vector<Packet>>(std::exchange(newest_, {})));
  };
  if (empty() && !packet.is_video_keyframe()) return {};
  if (!empty() && packet.is_video_keyframe()) close_newest();
  newest_.push_back(packet);
  bytes_ += packet.bytes;
  ++packets_;
  if (packet.is_video()) end_ = std::max(end_, packet.time + packet.duration);

  std::vector<PacketGroup> evicted;
  // A packet's AVPacket takes memory too, which for a still picture is most of it.
  const std::size_t max_packets = std::max<std::size_t>(16384, max_bytes_ / 512);
  while (bytes_ > max_bytes_ || packets_ > max_packets ||
         (!older_.empty() && end_ - start_of_group(1) >= length_)) {
    if (older_.empty()) close_newest();  // One group alone is past the bound.
    evicted.push_back(std::move(older_.front()));
    older_.pop_front();
    packets_ -= evicted.back()->size();
    for (const Packet& old : *evicted.back()) bytes_ -= old.bytes;
  }
  return evicted;
}

std::vector<PacketGroup> ReplayBuffer::since(Time start) const {
  if (empty()) return {};
  std::ptrdiff_t first = 0;
  while (first < std::ssize(older_) && reaches(start, start_of_group(first + 1))) ++first;
  std::vector<PacketGroup> groups(older_.begin() + first, older_.end());
  groups.push_back(std::make_shared<const std::vector<Packet>>(newest_));
  return groups;
}

Time ReplayBuffer::covered() const { return empty() ? Time{} : end_ - start_of_group(0); }

Time ReplayBuffer::start_of_group(std::size_t index) const {
  return (index < older_.size() ? *older_[index] : newest_).front().time;
}

}  // namespace reel
