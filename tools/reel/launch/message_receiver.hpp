#pragma once

#include <poll.h>

#include <map>
#include <vector>

#include <filesystem>
#include "tools/reel/ipc/channel.hpp"
#include "tools/reel/ipc/protocol.hpp"

#include "base/clock.hpp"
#include "base/errors.hpp"

namespace reel::launch {

struct ReceivedMessage : ipc::Message {
  int sender = 0;  // Another for each process.
  std::vector<float> samples{};
};

/// Takes the messages of all the program's processes.
class MessageReceiver {
 public:
  explicit MessageReceiver(const std::filesystem::path& folder)
      : listener_(folder / ipc::messages_socket) {}

  void add_descriptors(std::vector<pollfd>& descriptors) const;

  /// `receive` does this for each process that has connected.
  void add_sender(ipc::Channel channel) { senders_.emplace(next_sender_++, std::move(channel)); }

  /// All that was sent before the call, in each sender's order. Never waits.
  std::vector<ReceivedMessage> receive();

  /// Resumes a process whose clock is held.
  void answer(int sender);

 private:
  ipc::Listener listener_;
  std::map<int, ipc::Channel> senders_;
  int next_sender_ = 0;
  std::vector<std::byte> buffer_{sizeof(ipc::Message) + sizeof(float) * ipc::max_floats_in_message};
};

}  // namespace reel::launch
