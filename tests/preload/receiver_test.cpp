// What `reel` makes of the messages of a program that has gone wrong.
#include <gtest/gtest.h>

#include <cstring>

#include "tools/reel/launch/frame_receiver.hpp"
#include "tools/reel/launch/message_receiver.hpp"
#include "tools/reel/launch/run_folder.hpp"

namespace reel::test {
namespace {

template <class Message>
std::vector<std::byte> padded_to(std::size_t size, const Message& message) {
  std::vector<std::byte> bytes(size);
  std::memcpy(bytes.data(), &message, sizeof message);
  return bytes;
}

TEST(ReceiverTest, AMessageThatIsTooLongIsDroppedAndAnyOtherHasUsableNumbers) {
  const launch::RunFolder folder;
  launch::MessageReceiver receiver(folder.path());
  auto [program, own] = ipc::Channel::pair();
  receiver.add_sender(std::move(own));
  const ipc::Message message{.kind = ipc::Message::Kind::button,
                             .time = Time::min(),
                             .tick = INT64_MIN,
                             .input = {.x = INT32_MIN, .y = INT32_MAX}};
  std::vector<std::byte> bytes = padded_to(sizeof message, message);
  bytes[offsetof(ipc::Message, input.down)] = std::byte{2};
  program.send(bytes);
  program.send(
      padded_to(sizeof message + sizeof(float) * (ipc::max_floats_in_message + 1), message));

  const std::vector<launch::ReceivedMessage> received = receiver.receive();
  ASSERT_EQ(received.size(), 1U);
  EXPECT_EQ(received[0].time, -ipc::for_ever / 2);
  EXPECT_EQ(received[0].tick, ipc::before_start);
  EXPECT_EQ(static_cast<int>(received[0].input.down), 1);
  EXPECT_EQ(received[0].input.x, -32768);
  EXPECT_EQ(received[0].input.y, 32767);
}

TEST(ReceiverTest, AFrameWhoseMessageIsTooLongIsDroppedAndAnyOtherHasAUsableTick) {
  const launch::RunFolder folder;
  launch::FrameReceiver receiver(folder.path(), {.seed = 0});
  auto [program, own] = ipc::Channel::pair();
  receiver.add_sender(std::move(own));
  const ipc::FrameMessage message{.size = {1, 1}, .tick = INT64_MIN};
  for (const std::size_t size : {sizeof message, sizeof message + 1})
    program.send(padded_to(size, message), ipc::new_memory_file(4).get());

  const std::vector<launch::FramePointer> frames = receiver.receive();
  ASSERT_EQ(frames.size(), 1U);
  EXPECT_EQ(frames[0]->tick, ipc::before_start);
}

}  // namespace
}  // namespace reel::test
