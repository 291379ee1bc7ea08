#include "tools/reel/launch/message_receiver.hpp"

#include <cstring>

namespace reel::launch {

void NoteReceiver::add_descriptors(std::vector<pollfd>& descriptors) const {
  descriptors.push_back({listener_.descriptor(), POLLIN, 0});
  for (const auto& [number, channel] : senders_)
    descriptors.push_back({channel.descriptor(), POLLIN, 0});
}

std::vector<ReceivedNote> NoteReceiver::receive() {
  // More than a socket holds, and a bound for a sender that never stops.
  constexpr int most_from_one = 2000;
  while (auto channel = listener_.accept()) senders_.emplace(next_sender_++, std::move(*channel));
  std::vector<ReceivedNote> notes;
  for (auto& [number, channel] : senders_) {
    for (int count = 0; count < most_from_one; ++count) {
      const std::optional<ipc::Channel::Received> message = channel.receive(buffer_);
      if (!message) break;
      if (message->bytes < sizeof(ipc::Note)) continue;
      ipc::Note head;
      std::memcpy(&head, buffer_.data(), sizeof(head));
      std::vector<float> samples((message->bytes - sizeof(head)) / sizeof(float));
      if (!samples.empty())
        std::memcpy(samples.data(), &buffer_[sizeof(head)], samples.size() * sizeof(float));
      notes.push_back({head, number, std::move(samples)});
    }
  }
  std::erase_if(senders_, [](const auto& sender) { return sender.second.ended(); });
  return notes;
}

void NoteReceiver::answer(int sender) {
  const auto found = senders_.find(sender);
  const std::byte go_on{};
  if (found != senders_.end()) found->second.send({&go_on, 1});
}

}  // namespace reel::launch
