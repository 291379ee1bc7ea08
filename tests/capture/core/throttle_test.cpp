#include "capture/core/throttle.hpp"

#include <cmath>

#include "capture/core/recording_state.hpp"
#include "tests/support/basics.hpp"

namespace reel::test {
namespace {

/// A game at 60 fps in front of an encoder that manages a given number of frames a second.
struct Overload {
  void run(double seconds, double encoder_fps) {
    steps.clear();
    drops = 0;
    for (const Tick end = tick + std::llround(seconds * 60); tick < end; ++tick) {
      backlog = std::max(0.0, backlog - encoder_fps / 60);
      if (!throttle.offer(tick, static_cast<std::size_t>(std::ceil(backlog)))) continue;
      if (std::ceil(backlog) >= RecordingState::max_in_flight) {
        throttle.note_drop();
        ++drops;
        continue;
      }
      backlog += 1;
      steps.push_back(tick - std::exchange(last, tick));
    }
  }

  Throttle throttle{60};
  Tick tick = 0;
  Tick last = 0;
  double backlog = 0;
  int drops = 0;
  std::vector<Tick> steps;  // Between the frames that got in.
};

TEST(ThrottleTest, UnderLastingOverloadTheRateStepsDownEvenlyAndThenRecovers) {
  for (const auto& [encoder_fps, stride] :
       {std::pair(45.0, 2), std::pair(25.0, 3), std::pair(7.0, 10)}) {
    Overload overload;
    overload.run(20, encoder_fps);
    overload.run(120, encoder_fps);
    EXPECT_EQ(overload.drops, 0) << encoder_fps;
    EXPECT_GT(std::ranges::count(overload.steps, stride), 0.75 * overload.steps.size())
        << encoder_fps;
    EXPECT_LE(std::ranges::max(overload.steps), stride) << encoder_fps;

    overload.run(60, 200);
    overload.run(5, 200);
    EXPECT_THAT(overload.steps, AllOf(Not(IsEmpty()), Each(1))) << encoder_fps;
  }
}

TEST(ThrottleTest, OneHiccupDoesNotLowerTheRate) {
  Overload overload;
  overload.run(2, 200);
  overload.run(0.4, 0);
  EXPECT_GT(overload.drops, 0);
  overload.run(2, 200);
  EXPECT_EQ(overload.throttle.level(), 0);
  EXPECT_EQ(overload.steps.size(), 120U);
}

}  // namespace
}  // namespace reel::test
