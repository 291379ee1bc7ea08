#include "tools/reel/launch/message_receiver.hpp"

#include <algorithm>
#include <cstring>

namespace reel::launch {
namespace {

// A program that has gone wrong can send anything, even a bool that is neither true nor false.
ipc::Message usable_message_in(std::span<const std::byte> bytes) {
  ipc::Message message;
  std::memcpy(&message, bytes.data(), sizeof(message));
  message.time = ipc::usable_time(message.time);
  message.tick = ipc::usable_tick(message.tick);
  message.input.down = bytes[offsetof(ipc::Message, input.down)] != std::byte{};
  for (int* place : {&message.input.x, &message.input.y})
    *place = std::clamp<int>(*place, INT16_MIN, INT16_MAX);  // As X11 has them.
  return message;
}

}  // namespace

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
      if (message->bytes < sizeof(ipc::Message) || !message->is_whole) continue;
      const ipc::Message head = usable_message_in(buffer_);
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
