#include "encoder/packets/interleaver.hpp"

#include <algorithm>

namespace reel {

void Interleaver::add(const Packet& packet) {
  Lane& lane = lanes_.at(packet.stream);
  // B-frames take the place of the frame that they follow, and an encoder's priming that of zero.
  lane.place = std::max(lane.place, packet.time);
  lane.waiting.push_back({lane.place, packet});
  ++count_;
  bytes_ += packet.bytes;
}

void Interleaver::end_all() {
  for (Lane& lane : lanes_) lane.ended = true;
}

std::optional<Packet> Interleaver::next(bool hurry) {
  // Past these bounds a stream that lags is not waited for; its muxer sorts it out.
  const bool overfull = count_ > 16384 || bytes_ > std::size_t{256} << 20;
  const bool impatient = overfull || (hurry && !lanes_[0].waiting.empty());
  Lane* earliest = nullptr;
  for (Lane& lane : lanes_) {
    if (lane.waiting.empty()) {
      if (!lane.ended && !impatient) return std::nullopt;
    } else if (earliest == nullptr ||
               lane.waiting.front().place < earliest->waiting.front().place) {
      earliest = &lane;
    }
  }
  if (earliest == nullptr) return std::nullopt;
  Packet packet = std::move(earliest->waiting.front().packet);
  earliest->waiting.pop_front();
  --count_;
  bytes_ -= packet.bytes;
  return packet;
}

bool Interleaver::all_ended() const { return std::ranges::all_of(lanes_, &Lane::ended); }

}  // namespace reel
