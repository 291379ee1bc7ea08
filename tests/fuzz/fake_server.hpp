#pragma once

#include <deque>
#include <string>
#include <vector>

namespace reel::test {

/// What all of Reel's connections reach in this program, whatever their address. It is in memory.
struct FakeServer {
  std::deque<std::string> answers;  // All that it sends, for each connection yet to come.
  std::string unread{};             // Of the present one. After it, the server hangs up.
  int silences = 0;                 // How often it has nothing to say before it does.
  std::vector<std::string> writes{};
};

inline FakeServer fake_server;

}  // namespace reel::test
