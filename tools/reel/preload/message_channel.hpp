#pragma once

#include "tools/link/channel.hpp"
#include "tools/link/protocol.hpp"
#include "tools/link/shared_memory.hpp"

namespace reel::shim {

link::Descriptor open_board(const std::string& folder);

/// Throws if it is another version's.
link::Board& board_in(const link::SharedMemory& memory);

/// This process's way to send Notes to `reel`. Thread: any.
class Line {
 public:
  /// Connects at the first call. Null if `reel` takes no notes. It is never destroyed.
  static Line* get();

  Line(link::Channel channel, const link::Descriptor& board_file);

  link::Board& board() const { return board_; }

  /// Never waits, and so may lose the note.
  void offer(const link::Note& note);

  /// Waits for room. There may be up to `most_floats_in_note` samples.
  void send(const link::Note& note, std::span<const float> samples = {});

  /// Waits for the answer too. False if `reel` has gone. One thread at a time.
  bool ask(const link::Note& note);

 private:
  link::Channel channel_;
  link::SharedMemory board_memory_;
  link::Board& board_;
};

}  // namespace reel::shim
