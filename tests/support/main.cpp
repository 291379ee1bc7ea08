#include <gmock/gmock.h>
#include <reel/log.hpp>

#include <cstdlib>

#include "tests/support/system.hpp"

// Mesa and the codecs are not built with the sanitizers, which therefore misread their threads.
extern "C" __attribute__((visibility("default"))) const char* __tsan_default_options() {
  return "ignore_noninstrumented_modules=1:halt_on_error=1:die_after_fork=0";
}

// Giving freed memory back to the system, and a second stack for each thread, cost a quarter of the
// tests' time. ASAN_OPTIONS can turn either on.
extern "C" __attribute__((visibility("default"))) const char* __asan_default_options() {
  return "allocator_release_to_os_interval_ms=-1:detect_stack_use_after_return=0";
}

// x265 leaks a few kilobytes of its own each time that it is opened. x264 rarely loses a frame,
// since its lookahead thread shares the list of unused frames without a lock. An encoder that Reel
// does not close still shows, as FFmpeg's context. Debian's validation layer leaks its records of
// command buffers; it reports itself any Vulkan object that Reel leaves behind.
extern "C" __attribute__((visibility("default"))) const char* __lsan_default_suppressions() {
  return "leak:libx264.so\nleak:libx265.so\nleak:libVkLayer_khronos_validation.so\n";
}

int main(int argc, char** argv) {
  // Property tests are seeded, so that a failure repeats. Set RC_PARAMS to try other cases.
  if (std::getenv("RC_PARAMS") == nullptr) reel::test::set_environment("RC_PARAMS", "seed=1");
  reel::set_log_handler(reel::LogLevel::off);
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  constexpr int skipped = 77;  // As ctest is told, so that no skip is hidden in a pass.
  return status == 0 && testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? skipped
                                                                                   : status;
}
