// Stands in for a program whose memory has gone wrong: it sends `reel` notes that fit no frame, and
// then three whole frames of 64x64 whose times are absurd.
#include <cstdlib>

#include "tools/reel/ipc/channel.hpp"
#include "tools/reel/ipc/protocol.hpp"
#include "tools/reel/ipc/shared_memory.hpp"

int main() {
  using namespace reel;
  const char* folder = std::getenv(ipc::folder_variable);
  if (folder == nullptr) return 1;
  auto channel = ipc::Channel::connect(std::string(folder) + "/" + ipc::frames_socket);
  if (!channel) return 1;

  const Time now = std::chrono::steady_clock::now().time_since_epoch();
  bool all_sent = true;
  const auto send = [&](const ipc::FrameMessage& message, std::size_t bytes) {
    const ipc::Descriptor memory = ipc::new_memory_file(bytes);
    all_sent &= channel->send(std::as_bytes(std::span(&message, 1)), memory.get());
  };
  constexpr Size large{512, 512};
  constexpr std::size_t large_bytes = std::size_t{4} * large.width * large.height;
  send({0, PixelFormat::rgba32f, large, now}, large_bytes);
  send({0, PixelFormat::rgba8, large, now}, 0);
  send({0, PixelFormat::rgba8, large, now}, large_bytes - 1);
  send({0, PixelFormat::rgba8, {-512, -512}, now}, large_bytes);
  send({ipc::slot_count, PixelFormat::rgba8, large, now}, large_bytes);
  for (const Time time : {Time::min(), now + std::chrono::minutes(50), Time::max()}) {
    send({1, PixelFormat::rgba8, {64, 64}, time}, large_bytes);
  }
  return all_sent ? 0 : 1;
}
