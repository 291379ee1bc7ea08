// The real `reel` command, with this test in the place of its shim and of `reel ctl`.
#include <fcntl.h>
#include <sys/mman.h>

#include "tests/faults/mutator.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/good_inputs.hpp"
#include "tests/support/process.hpp"
#include "tools/reel/cli/control.hpp"
#include "tools/reel/ipc/protocol.hpp"
#include "tools/reel/ipc/shared_memory.hpp"

namespace reel::test {
namespace {

namespace fs = std::filesystem;

/// A copy of the command with an empty shim, which a build with a sanitizer lacks.
class CommandFuzzTest : public testing::Test {
 protected:
  CommandFuzzTest() {
    for (const char* name : {"lib/reel", "run", "work"}) fs::create_directories(home / name);
    fs::copy_file(REEL_COMMAND, home / "lib/reel/reel");
    write_file(home / "lib/reel/libreel-shim.so", "");
  }

  std::vector<std::string> reel(std::vector<std::string> words) const {
    words.insert(words.begin(), {"env", "-C", home / "work", "XDG_RUNTIME_DIR=" + home / "run",
                                 home / "lib/reel/reel"});
    return words;
  }

  ipc::Channel connect(const char* socket) {
    std::optional<ipc::Channel> channel;
    eventually([&] {
      for (const fs::path& run : fs::directory_iterator(home / "run")) run_folder = run;
      if (auto made = ipc::Channel::connect(run_folder / socket)) channel.emplace(std::move(*made));
      return channel.has_value();
    });
    return std::move(channel.value());
  }

  cli::ControlMessage ask(const std::string& message) {
    ipc::Channel channel = connect(cli::control_socket);
    channel.send(std::as_bytes(std::span(message)));
    while (!channel.ended()) {
      channel.wait();
      const auto reply = cli::ControlMessage::receive(channel);
      if (reply && reply->head != "progress") return *reply;
    }
    return {"no answer"};
  }

  void ask_anything(Random& random) {
    std::string message = random.of(good_requests);
    if (!random.one_in(4)) message = mutated(message, random, good_requests);
    // With no slash, no path leaves the folder and no text is an address.
    std::erase(message, '/');
    if (message.empty() || message.starts_with("stop")) return;
    const cli::ControlMessage reply = ask(message);
    check_reply(reply.head, reply.body, message);
  }

  static void send_frame(ipc::Channel& channel, Random* garbler) {
    const ipc::FrameMessage note{.size = {32, 32},
                                 .time = std::chrono::steady_clock::now().time_since_epoch()};
    std::string bytes(reinterpret_cast<const char*>(&note), sizeof note);
    ipc::Descriptor memory = ipc::new_memory_file(4096);
    if (garbler != nullptr) {
      Random& random = *garbler;
      const int word = random.of({0, 1, 2, 7, 8, 31, 33, 1024, 1 << 30, INT_MAX, -1, INT_MIN});
      std::memcpy(&bytes[sizeof word * random.below(sizeof note / sizeof word)], &word,
                  sizeof word);
      if (random.one_in(4)) bytes = mutated(bytes, random, {bytes}) + " ";
      if (random.one_in(4)) memory = ipc::new_memory_file(random.of({0, 4095, 1 << 20}));
      if (random.one_in(8)) memory = ipc::Descriptor(random.one_in(2) ? memfd_create("", 0) : -1);
    }
    channel.send(std::as_bytes(std::span(bytes)), memory.get());
    for (std::array<std::byte, 64> slot{}; channel.receive(slot);) {
    }
  }

  /// Anywhere but in the flag by which the shim ends the recording.
  void corrupt_shared_state(Random& random) const {
    const ipc::Descriptor file(open((run_folder / ipc::shared_state_file).c_str(), O_RDWR));
    const ipc::SharedMemory memory(file);
    auto* shared_state = reinterpret_cast<ipc::SharedState*>(memory.data());
    for (int n = 0; n < 2000; ++n) {
      void* place = memory.data() + random.below(memory.size());
      if (place != &shared_state->failed) std::memset(place, random.below(256), 1);
    }
  }

  Folder home;
  fs::path run_folder;
};

TEST_F(CommandFuzzTest, NoMessageFromThePreloadedLibraryOrTheControlSocketEndsTheRecording) {
  repeat(1, 20, [&](Random& random) {
    Process recording(reel({"record", "-o", "out.mkv", "--overwrite", "--no-sound", "--replay", "1",
                            "--fps", "200", "--threads", "1", "--", "sleep", "600"}));
    ipc::Channel frames = connect(ipc::frames_socket);
    for (int n = 0; n < 4; ++n) send_frame(frames, nullptr);
    for (int n = 0; n < (is_thorough() ? 300 : 60); ++n) {
      for (int i = 0; i < 10; ++i) send_frame(frames, random.one_in(4) ? nullptr : &random);
      if (random.one_in(20)) corrupt_shared_state(random);
      ask_anything(random);
    }
    EXPECT_THAT(ask("status").body, HasSubstr("\"frames\""));
    const cli::ControlMessage stopped = ask("stop");
    EXPECT_EQ(stopped.head, "ok") << stopped.body;
    EXPECT_EQ(recording.wait(), 0);
    decoded_chart_numbers(home / "work/out.mkv");
  });
}

TEST(ControlMessageTest, OneThatIsTooLongIsRefusedAndNeverCutOrLeftUnanswered) {
  using cli::ControlMessage;
  std::pair channels = ipc::Channel::pair();
  const std::string text(ControlMessage::max_bytes + 1, 'a');
  channels.first.send(std::as_bytes(std::span(text)));
  EXPECT_THAT(outcome(attempt([&] { ControlMessage::receive(channels.second); })),
              HasSubstr("over 16 KB"));
  for (const char* head : {"ok", "error"}) {
    ControlMessage{head, text}.send_as_reply(channels.second);
    EXPECT_EQ(ControlMessage::receive(channels.first).value().head, "error");
  }
}

}  // namespace
}  // namespace reel::test
