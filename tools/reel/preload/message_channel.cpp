#include "tools/shim/line.hpp"

#include <fcntl.h>

#include <cstring>
#include <mutex>
#include <vector>

#include "tools/shim/unnoticed.hpp"

namespace reel::shim {
namespace {

struct Connection {
  std::once_flag tried;
  Line* line = nullptr;
};

constinit Connection the_connection;

void forget_parents_line() { new (&the_connection) Connection; }

void connect_line() {
  const char* variable = std::getenv(link::folder_variable);
  if (variable == nullptr) return;
  const std::string folder = variable;
  const link::Descriptor board = open_board(folder);
  std::optional<link::Channel> channel = link::Channel::connect(folder + "/" + link::notes_socket);
  if (!board || !channel || !channel->peer_is_this_user()) return;
  the_connection.line = new Line(std::move(*channel), board);
  pthread_atfork(nullptr, nullptr, forget_parents_line);
}

}  // namespace

link::Descriptor open_board(const std::string& folder) {
  return link::Descriptor(open((folder + "/" + link::board_file).c_str(), O_RDWR | O_CLOEXEC));
}

link::Board& board_in(const link::SharedMemory& memory) {
  auto* board = reinterpret_cast<link::Board*>(memory.data());
  if (memory.size() < sizeof(link::Board) || board->layout != sizeof(link::Board)) {
    fail(ErrorCode::unsupported, "the reel command and its shim are of different versions");
  }
  return *board;
}

Line* Line::get() {
  std::call_once(the_connection.tried, [] { unnoticed(connect_line); });
  return the_connection.line;
}

Line::Line(link::Channel channel, const link::Descriptor& board_file)
    : channel_(std::move(channel)), board_memory_(board_file), board_(board_in(board_memory_)) {}

void Line::offer(const link::Note& note) { channel_.send(std::as_bytes(std::span(&note, 1))); }

void Line::send(const link::Note& note, std::span<const float> samples) {
  std::vector<std::byte> message(sizeof(note) + samples.size_bytes());
  std::memcpy(message.data(), &note, sizeof(note));
  std::ranges::copy(std::as_bytes(samples), message.begin() + sizeof(note));
  while (!channel_.send(message) && errno == EAGAIN && channel_.wait_for_room()) {
  }
}

bool Line::ask(const link::Note& note) {
  send(note);
  std::byte answer{};
  while (!channel_.receive({&answer, 1})) {
    if (channel_.ended()) return false;
    channel_.wait();
  }
  return true;
}

}  // namespace reel::shim
