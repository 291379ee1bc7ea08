#pragma once

#include <poll.h>

#include <map>
#include <vector>

#include "tools/reel/ipc/channel.hpp"
#include "tools/reel/ipc/protocol.hpp"
#include "tools/reel/launch/basics.hpp"

namespace reel::launch {

struct ReceivedNote : ipc::Note {
  int sender = 0;  // Another for each process.
  std::vector<float> samples{};
};

/// Takes the Notes of all the program's processes.
class NoteReceiver {
 public:
  explicit NoteReceiver(const fs::path& folder) : listener_(folder / ipc::notes_socket) {}

  void add_descriptors(std::vector<pollfd>& descriptors) const;

  /// All that was sent before the call, in each sender's order. Never waits.
  std::vector<ReceivedNote> receive();

  /// Lets a process go on that holds its clock.
  void answer(int sender);

 private:
  ipc::Listener listener_;
  std::map<int, ipc::Channel> senders_;
  int next_sender_ = 0;
  std::vector<std::byte> buffer_{sizeof(ipc::Note) + sizeof(float) * ipc::most_floats_in_note};
};

}  // namespace reel::launch
