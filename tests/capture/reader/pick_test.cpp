#include <cmath>

#include "tests/capture/reader/reader_host.hpp"

namespace reel::test {
namespace {

class PickTest : public EveryApi {};
REEL_IN_EVERY_API(PickTest);

constexpr std::array<std::uint32_t, 4> awkward_ids{1, (1 << 24) + 1, 0xffffffff, 0};

struct IdTarget : Target {
  explicit IdTarget(int samples = 0, std::uint32_t background = 0)
      : Target(small, GL_R32UI, samples) {
    paint_id(*this, background, 0, 0, small);
  }
};

TEST_P(PickTest, FindsTheFourCornersAtAnyScale) {
  const IdTarget ids(0, 5);
  for (int i = 0; i < 4; ++i) paint_id(ids, awkward_ids[i], i % 2 * 95, i / 2 * 63);
  for (const Size window : {small, Size{48, 32}, Size{64, 43}, Size{192, 128}}) {
    for (int i = 0; i < 4; ++i) {
      const Cursor cursor{i % 2 == 0 ? 0 : window.width - 0.01, i < 2 ? 0 : window.height - 0.01,
                          window};
      const auto pick = with_unusual_gl_state(
          ids.source(), [&] { return reader->pick(ids.source(), cursor, {.background = 5}); });
      EXPECT_TRUE(pick->hit);
      EXPECT_EQ(pick->id, awkward_ids[i]) << window.width;
    }
  }
  Source flipped = ids.source();
  flipped.rows = RowOrder::top_down;
  EXPECT_EQ(reader->pick(flipped, {0, 0}).result()->id, awkward_ids[2]);
  EXPECT_FALSE(reader->pick(ids.source(), {95, 63}).result()->hit) << "0 is the usual background";
}

TEST_P(PickTest, FindsNothingOutsideTheWindow) {
  const IdTarget ids(0, 7);
  for (const Cursor& cursor : {Cursor{-0.01, 0},
                               {0, -1},
                               {96, 0},
                               {0, 64},
                               {48, 0, {48, 32}},
                               {1e300, 0},
                               {-HUGE_VAL, 0},
                               {0, 0, {5, 0}}}) {
    EXPECT_FALSE(reader->pick(ids.source(), cursor, {.radius = 9}).result()->hit) << cursor.x;
  }
  EXPECT_FALSE(reader->pick({.framebuffer = ids.framebuffer()}, {}).result()->hit) << "minimised";
  EXPECT_THAT(outcome(reader->pick(ids.source(), {NAN, 0}).result()), HasSubstr("not a number"));
  EXPECT_THAT(outcome(reader->pick(ids.source(), {}, {.radius = -1}).result()),
              HasSubstr("radius"));
}

TEST_P(PickTest, FindsTheNearestWithinACircle) {
  const IdTarget ids;
  paint_id(ids, 1, 28, 28);  // At (14, 14) of a window half the size, so 5.66 from the cursor.
  paint_id(ids, 2, 30, 20);  // 5 from it.
  const auto pick = [&](double radius) {
    return reader->pick(ids.source(), {10, 10, {48, 32}}, {.radius = radius}).result().value();
  };
  EXPECT_FALSE(pick(4.9).hit);
  for (const double radius : {5.0, 6.0, 1e30}) {
    EXPECT_EQ(pick(radius).id, 2U);
    EXPECT_EQ(pick(radius).distance, 5);
  }
  paint_id(ids, 3, 19, 19, {2, 2});
  paint_id(ids, 4, 20, 20);
  EXPECT_EQ(pick(5).id, 4U) << "the pixel under the cursor, before those that it touches";
}

TEST_P(PickTest, ListsTheIdsInABoxDraggedInAnyDirection) {
  const IdTarget ids;
  paint_id(ids, 0xffffffff, 0, 0, {20, 20});
  paint_id(ids, 9, 10, 10, {2, 2});
  paint_id(ids, 4, 30, 30);
  const auto box = [&](Cursor corner, Cursor opposite) {
    return reader->pick_box(ids.source(), corner, opposite).result()->ids;
  };
  EXPECT_THAT(box({30, -50}, {-50, 30}), ElementsAre(4, 9, 0xffffffff));
  EXPECT_THAT(box({6, 6, {48, 32}}, {14.9, 14.9}), ElementsAre(0xffffffff));
  EXPECT_THAT(box({200, 0}, {300, 300}), IsEmpty());
}

TEST_P(PickTest, NeverBlendsTheSamplesOfAPixel) {
  if (api == Api::gles && std::getenv("REEL_TEST_OLDEST_GL") != nullptr) {
    GTEST_SKIP() << "ES 3.0 has no multisampled integers";
  }
  const IdTarget ids(4, (1 << 24) + 1);
  const GLuint program = make_host_program("out uint id; void main() { id = 0xffffffffu; }");
  GLuint no_vertices = 0;
  glGenVertexArrays(1, &no_vertices);
  glBindVertexArray(no_vertices);
  glUseProgram(program);
  glEnable(GL_SAMPLE_MASK);
  for (int mask = 0; mask < 16; ++mask) {
    glSampleMaski(0, mask);
    glViewport(mask, 0, 1, small.height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  glDisable(GL_SAMPLE_MASK);
  const auto found = with_unusual_gl_state(ids.source(), [&] {
    return reader->pick_box(ids.source(), {1, 5}, {14, 9});
  });
  EXPECT_THAT(found->ids, ElementsAre((1 << 24) + 1, 0xffffffff));
}

TEST_P(PickTest, NeverWaitsForAGpuThatIsFramesBehind) {
  const IdTarget ids;
  spy.fence_delay = 3;
  std::vector<Pending<Pick>> picks;
  for (; spy.frame < 20; ++spy.frame) {
    paint_id(ids, 100 + spy.frame, 5, 5);
    picks.push_back(reader->pick(ids.source(), {5, 5}));
    EXPECT_EQ(std::ranges::count_if(picks, &Pending<Pick>::ready), std::max(spy.frame - 2, 0));
    ASSERT_OK(reader->next_frame());
  }
  EXPECT_EQ(spy.blocking_waits, 0);
  for (std::uint32_t frame = 0; frame < 20; ++frame) {
    EXPECT_EQ(picks[frame].result()->id, 100 + frame);
    EXPECT_EQ(picks[frame].result()->frame, frame);
  }
}

}  // namespace
}  // namespace reel::test
