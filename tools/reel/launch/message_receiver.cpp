#include "tools/reel/launch/message_receiver.hpp"

#include <cstring>

namespace reel::launch {

void MessageReceiver::add_descriptors(std::vector<pollfd>& descriptors) const {
  descriptors.push_back({listener_.descriptor(), POLLIN, 0});
  for (const auto& [number, channel] : senders_)
    descriptors.push_back({channel.descriptor(), POLLIN, 0});
}

std::vector<ReceivedMessage> MessageReceiver::receive() {
  // More than a socket holds, and a bound for a sender that never stops.
  constexpr int max_per_sender = 2000;
  while (auto channel = listener_.accept()) add_sender(std::move(*channel));
  std::vector<ReceivedMessage> notes;
  for (auto& [number, channel] : senders_) {
    for (int count = 0; count < max_per_sender; ++count) {
      const std::optional<ipc::Channel::Received> message = channel.receive(buffer_);
      if (!message) break;
      if (message->bytes < sizeof(ipc::Message)) continue;
      ipc::Message head;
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

void MessageReceiver::answer(int sender) {
  const auto found = senders_.find(sender);
  const std::byte reply{};
  if (found != senders_.end()) found->second.send({&reply, 1});
}

}  // namespace reel::launch
