#include "tools/reel/preload/swap_capture.hpp"

#include <gmock/gmock.h>

#include <future>
#include <numeric>
#include <thread>

#include "tests/preload/window.hpp"
#include "tools/reel/launch/frame_receiver.hpp"
#include "tools/reel/launch/run_folder.hpp"

namespace reel::test {
namespace {

using namespace std::chrono_literals;
using preload::SwapCapture;

constexpr Size window_size{64, 48};

std::vector<int> numbers_below(int end) {
  std::vector<int> numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Both ends of the protocol in one process.
class SwapCaptureTest : public testing::TestWithParam<ipc::Readback> {
 protected:
  void connect(ipc::PreloadConfig config) {
    config.readback = GetParam();
    receiver.emplace(folder.path(), config);
    capture = SwapCapture::connect(folder.path());
  }

  void swap(Window& window, int number) const {
    if (capture->on_swap(window.draw(number))) capture->after_main_swap();
  }

  void receive() {
    for (const launch::FramePointer& frame : receiver->receive()) {
      const FrameView& view = frame->view;
      const auto* pixels = static_cast<const std::uint8_t*>(view.pixels);
      const int red = view.format == PixelFormat::bgra8 ? 2 : 0;
      EXPECT_EQ(pixels[red], pixels[4 * (view.width * view.height - 1) + red]);
      numbers.push_back(pixels[red]);
      sizes.push_back({view.width, view.height});
    }
  }

  /// Runs `program` on a thread of its own, and receives its frames meanwhile.
  void run(const std::function<void()>& program) {
    std::future<void> done = std::async(std::launch::async, program);
    while (done.wait_for(1ms) != std::future_status::ready) receive();
    done.get();
    receive();
    EXPECT_FALSE(receiver->shared_state().failed) << receiver->shared_state().failure.data();
  }

  launch::RunFolder folder;
  std::optional<launch::FrameReceiver> receiver;
  std::unique_ptr<SwapCapture> capture;
  std::vector<int> numbers;
  std::vector<Size> sizes;
};

TEST_P(SwapCaptureTest, SendsEveryFrameInOrderOffline) {
  connect({.offline = true});
  run([&] {
    Window window(window_size);
    for (int number = 0; number < 40; ++number) swap(window, number);
    capture->on_exit();
  });
  EXPECT_EQ(numbers, numbers_below(40));
  EXPECT_THAT(sizes, testing::Each(window_size));
  EXPECT_EQ(receiver->shared_state().swaps, 40);
  EXPECT_EQ(receiver->shared_state().readback_in_use, GetParam());
}

TEST_P(SwapCaptureTest, LosesNoFrameWhenTheContextIsReplaced) {
  connect({.offline = true});
  run([&] {
    for (int first : {0, 10, 20, 30}) {
      Window window(window_size);
      for (int number = first; number < first + 10; ++number) swap(window, number);
      capture->on_leave(window.context());
      capture->on_destroy(&window, window.context());
    }
    capture->on_exit();
  });
  EXPECT_EQ(numbers, numbers_below(40));
}

TEST_P(SwapCaptureTest, IgnoresASmallerWindowOnAnotherThread) {
  connect({.offline = true});
  run([&] {
    Window window(window_size);
    swap(window, 0);
    std::jthread other([&] {
      Window small({16, 16});
      for (int i = 0; i < 10; ++i) swap(small, 255);
    });
    // It keeps drawing, since a window that is idle for long is replaced.
    for (int number = 1; number < 100; ++number) {
      swap(window, number);
      std::this_thread::sleep_for(2ms);
    }
    capture->on_exit();
  });
  EXPECT_EQ(numbers, numbers_below(100));
}

TEST_P(SwapCaptureTest, SendsTheLastFrameOfABurstWhileTheProgramIsIdle) {
  connect({.rate = FrameRate(10)});
  Window window(window_size);
  for (int number = 0; number <= 2; ++number) swap(window, number);
  for (const Time end = monotonic_now() + 20s; monotonic_now() < end; receive()) {
    if (!numbers.empty() && numbers.back() == 2) break;
    std::this_thread::sleep_for(1ms);
  }
  EXPECT_THAT(numbers, testing::Contains(2));
  capture->on_exit();
}

TEST_P(SwapCaptureTest, DropsFramesInRealTimeWhileNoSlotIsFree) {
  connect({.rate = FrameRate(200)});
  Window window(window_size);
  for (int number = 0; number < 40; ++number) {
    swap(window, number);
    std::this_thread::sleep_for(6ms);
  }
  capture->on_exit();
  receive();
  EXPECT_THAT(numbers.size(), testing::AllOf(testing::Gt(0), testing::Le(ipc::slot_count)));
  EXPECT_TRUE(std::ranges::is_sorted(numbers));
  EXPECT_EQ(receiver->shared_state().swaps, 40);
}

TEST_P(SwapCaptureTest, StopsOnceTheReceiverHasClosed) {
  connect({.offline = true});
  Window window(window_size);
  swap(window, 0);
  receive();
  receiver->close();
  for (int number = 1; number < 40; ++number) swap(window, number);
  EXPECT_FALSE(capture->on_swap(window.draw(40)));
  EXPECT_FALSE(receiver->shared_state().failed);
  EXPECT_EQ(SwapCapture::connect(folder.path()), nullptr);
}

INSTANTIATE_TEST_SUITE_P(Readbacks, SwapCaptureTest,
                         testing::Values(ipc::Readback::ring, ipc::Readback::direct),
                         [](const auto& test) {
                           return ipc::readback_names[static_cast<std::size_t>(test.param)];
                         });

}  // namespace
}  // namespace reel::test
