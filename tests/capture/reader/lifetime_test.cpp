#include <future>

#include "tests/capture/reader/reader_host.hpp"

namespace reel::test {
namespace {

// Small readbacks are emptied on the GL thread and large ones on another thread; a mapping that is
// not persistent is trusted only after its unmap.
struct ReaderLifetimeTest : testing::TestWithParam<std::tuple<bool, int>>, ReaderHost {
  ReaderLifetimeTest() : ReaderHost(Api::core, std::get<0>(GetParam())) {
    target->paint_chart(3);
    spy.fence_delay = 1;
  }
  void expect_chart(const Pending<Pixels>& pending) const {
    ASSERT_OK(pending.result());
    EXPECT_EQ(pending.result()->bytes, bytes_of(chart(3, size), 4));
  }

  Size size{std::get<1>(GetParam()), 96};
  std::optional<Target> target{size};
  Source source = target->source();
  Folder folder;
};

INSTANTIATE_TEST_SUITE_P(EveryPath, ReaderLifetimeTest,
                         testing::Combine(testing::Bool(), testing::Values(96, 256)));

TEST_P(ReaderLifetimeTest, PollingTheHandleAloneBringsTheResult) {
  const auto pending = reader->read(source);
  EXPECT_FALSE(pending.ready());
  EXPECT_FALSE(pending.wait(2ms));
  ++spy.frame;
  EXPECT_TRUE(eventually([&] { return pending.ready(); }));
  EXPECT_EQ(spy.blocking_waits, 0);
  expect_chart(pending);
}

TEST_P(ReaderLifetimeTest, AnotherThreadWaitsWithNoGlCallWhileFramesGoOn) {
  const auto pending = reader->read(source);
  const int calls = spy.calls;
  EXPECT_FALSE(std::async([&] { return pending.wait(2ms); }).get());
  EXPECT_EQ(spy.calls, calls);
  const auto waiter = std::async(std::launch::async, [&] { expect_chart(pending); });
  ++spy.frame;
  EXPECT_TRUE(eventually(
      [&] { return reader->next_frame() && waiter.wait_for(0s) == std::future_status::ready; }));
}

TEST_P(ReaderLifetimeTest, AThreadThatTakesTheContextOverCanWaitAtOnce) {
  const auto pending = reader->read(source);
  ++spy.frame;
  headless::Context::release_current();
  std::thread([&] {
    context.make_current();
    EXPECT_TRUE(pending.wait(20s));
    headless::Context::release_current();
  }).join();
  context.make_current();
  expect_chart(pending);
}

TEST_P(ReaderLifetimeTest, RefusesPastItsLimitAndLosesNothing) {
  std::vector<Pending<Pixels>> reads;
  reads.reserve(Reader::max_readbacks);
  for (int i = 0; i < Reader::max_readbacks; ++i) reads.push_back(reader->read(source));
  EXPECT_THAT(outcome(reader->read(source).result()), HasSubstr("64 readbacks are in flight"));
  EXPECT_EQ(spy.blocking_waits, 0);
  ASSERT_OK(reader->finish());
  reads.push_back(reader->read(source));
  reader.reset();
  for (const auto& pending : reads) ASSERT_OK(pending.result());
  expect_chart(reads.back());
}

TEST_P(ReaderLifetimeTest, ABufferThatCannotBeTrustedFailsOnlyItsOwnRequest) {
  std::vector faults{std::pair{&spy.storage_fails, "no memory"},
                     {&spy.map_fails, "glMapBufferRange"},
                     {&spy.fence_is_null, "glFenceSync"}};
  if (!spy.has_buffer_storage) faults.emplace_back(&spy.unmap_fails, "glUnmapBuffer");
  for (const auto& [fault, cause] : faults) {
    *fault = true;
    EXPECT_THAT(outcome(reader->screenshot(source, folder / "a.png").result()), HasSubstr(cause));
    *fault = false;
  }
  expect_chart(reader->read(source));
  reader.reset();
  EXPECT_THAT(folder.names(), IsEmpty());
  EXPECT_EQ(spy.live_objects(), 0);
}

TEST_P(ReaderLifetimeTest, AFailedFenceFailsWhatIsInFlightAndAllThatFollows) {
  const auto pending = reader->read(source);
  spy.wait_fails = true;
  EXPECT_THAT(outcome(reader->next_frame()), HasSubstr("GL_WAIT_FAILED"));
  EXPECT_THAT(outcome(pending.result()), HasSubstr("failed before the readback finished"));
  EXPECT_THAT(outcome(reader->read(source).result()), HasSubstr("GL_WAIT_FAILED"));
  reader.reset();
  EXPECT_EQ(spy.live_objects(), 0);
}

TEST_P(ReaderLifetimeTest, AResetContextEndsAWait) {
  const auto pending = reader->read(source);
  spy.is_reset = true;
  EXPECT_THAT(outcome(pending.result()), HasSubstr("went away"));
  EXPECT_THAT(outcome(reader->finish()), HasSubstr("was reset"));
}

TEST_P(ReaderLifetimeTest, WithoutItsContextItMakesNoGlCall) {
  const auto pending = reader->screenshot(source, folder / "a.png");
  target.reset();
  headless::Context::release_current();
  const int calls = spy.calls;
  EXPECT_FALSE(pending.ready());
  EXPECT_THAT(outcome(reader->read(source).result()), HasSubstr("not current"));
  EXPECT_THAT(outcome(reader->finish()), HasSubstr("not current"));
  reader.reset();
  EXPECT_THAT(outcome(pending.result()), HasSubstr("went away"));
  EXPECT_EQ(spy.calls, calls);
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST(ReaderTest, AWaitFailsIfNoThreadHasTheContext) {
  ReaderHost host;
  host.spy.fence_delay = 1;
  const auto pending = host.reader->read({.width = 1, .height = 1});
  headless::Context::release_current();
  EXPECT_THAT(outcome(pending.result()), HasSubstr("no longer current"));
  host.context.make_current();
  EXPECT_OK(host.reader->finish());
}

TEST(ReaderTest, RefusesMoreMemoryThanItsLimit) {
  ReaderHost host;
  host.spy.fence_delay = 1;
  const auto first = host.reader->read({.width = 1, .height = 1});
  const auto huge = host.reader->read({.width = max_side, .height = max_side});
  EXPECT_THAT(outcome(huge.result()), HasSubstr("more than 1024 MiB"));
  EXPECT_OK(first.result());
}

TEST(ReaderTest, WorksBesideARecording) {
  const headless::Context context;
  const Gl gl = Gl::load(headless::Context::load).value();
  const Target target(small);
  const Folder folder;
  auto recorder = Recorder::start(gl, folder / "a.mp4", {.mode = Mode::offline}).value();
  auto reader = Reader::create(gl).value();
  std::vector<Pending<Pixels>> reads;
  for (int n = 0; n < 10; ++n) {
    target.paint_chart(n);
    reads.push_back(reader.read(target.source()));
    ASSERT_OK(recorder.capture(target.source()));
  }
  ASSERT_OK(recorder.stop());
  EXPECT_EQ(decode(folder / "a.mp4").chart_numbers(), counting(10));
  for (int n = 0; n < 10; ++n) EXPECT_EQ(reads[n].result()->bytes, bytes_of(chart(n, small), 4));
}

}  // namespace
}  // namespace reel::test
