#include <dlfcn.h>
#include <gmock/gmock.h>

#include <array>
#include <cstdio>

#include "tools/reel/preload/clock/raw_calls.hpp"
#include "tools/reel/preload/hook.hpp"

// Mesa is not built with the sanitizers, which therefore misread its threads.
extern "C" __attribute__((visibility("default"))) const char* __tsan_default_options() {
  return "ignore_noninstrumented_modules=1:halt_on_error=1";
}

// The real one comes with a replacement for dlsym, which a sanitizer does not survive.
// Clang links a sanitizer's own replacements into this program, where RTLD_NEXT would skip them.
void* reel::preload::find_next_in_libc(const char* name) {
  std::array<char, 80> prefixed{};
  std::snprintf(prefixed.data(), prefixed.size(), "__interceptor_%s", name);
  void* const interceptor = dlsym(RTLD_DEFAULT, prefixed.data());
  return interceptor != nullptr ? interceptor : dlsym(RTLD_NEXT, name);
}

// It comes with replacements for the functions that handle signals.
void reel::preload::timing::watch_for_raw_calls() {}

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
