#include "encoder/packets/interleaver.hpp"

#include <algorithm>

namespace reel {

void Interleaver::add(const Packet& packet) {
  StreamQueue& queue = queues_.at(packet.stream);
  // A B-frame is ordered with the frame before it, and an encoder's priming samples with time zero.
  queue.order_time = std::max(queue.order_time, packet.time);
  queue.waiting.push_back({queue.order_time, packet});
  ++count_;
  bytes_ += packet.bytes;
}

void Interleaver::end_all() {
  for (StreamQueue& queue : queues_) queue.ended = true;
}

std::optional<Packet> Interleaver::next(bool video_first) {
  // Past these bounds a stream that lags is not waited for; its muxer sorts it out.
  const bool overfull = count_ > 16384 || bytes_ > std::size_t{256} << 20;
  const bool skips_empty_streams = overfull || (video_first && !queues_[0].waiting.empty());
  StreamQueue* earliest = nullptr;
  for (StreamQueue& queue : queues_) {
    if (queue.waiting.empty()) {
      if (!queue.ended && !skips_empty_streams) return std::nullopt;
    } else if (earliest == nullptr ||
               queue.waiting.front().order_time < earliest->waiting.front().order_time) {
      earliest = &queue;
    }
  }
  if (earliest == nullptr) return std::nullopt;
  Packet packet = std::move(earliest->waiting.front().packet);
  earliest->waiting.pop_front();
  --count_;
  bytes_ -= packet.bytes;
  return packet;
}

bool Interleaver::all_ended() const { return std::ranges::all_of(queues_, &StreamQueue::ended); }

}  // namespace reel
