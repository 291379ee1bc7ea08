#include "tools/bench/encoder_meter.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
}
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <utility>

namespace {

constexpr const char* counter_variable = "REEL_BENCH_METER";

// A count in shared memory, whose descriptor child processes inherit.
struct Counter {
  Counter() {
    const char* inherited = std::getenv(counter_variable);
    descriptor = inherited ? std::atoi(inherited) : memfd_create("encoder-meter", 0);
    void* memory = mmap(nullptr, sizeof(*ns), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED || (!inherited && ftruncate(descriptor, sizeof(*ns)) != 0)) {
      std::perror("cannot share the encoder meter");
      std::abort();
    }
    ns = static_cast<std::atomic<std::int64_t>*>(memory);
  }
  int descriptor;
  std::atomic<std::int64_t>* ns = nullptr;
};

const Counter& counter() {
  static const Counter instance;
  return instance;
}

std::int64_t thread_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

thread_local bool in_encoder = false;

class InEncoder {
 public:
  InEncoder() : nested_(std::exchange(in_encoder, true)), start_(thread_cpu_ns()) {}
  ~InEncoder() {
    if (!nested_) *counter().ns += thread_cpu_ns() - start_;
    in_encoder = nested_;
  }

 private:
  bool nested_;
  std::int64_t start_;
};

template <auto Function>
auto real(const char* name) {
  static void* const address = dlsym(RTLD_NEXT, name);
  return reinterpret_cast<decltype(Function)>(address);
}

template <auto Function>
auto metered(const char* name, auto... arguments) {
  const InEncoder scope;
  return real<Function>(name)(arguments...);
}

struct ThreadStart {
  void* (*routine)(void*);
  void* argument;
};

void* run_encoder_thread(void* opaque) {
  const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(opaque));
  const InEncoder scope;
  return start->routine(start->argument);
}

}  // namespace

int avcodec_open2(AVCodecContext* avctx, const AVCodec* codec, AVDictionary** options) {
  return metered<avcodec_open2>(__func__, avctx, codec, options);
}

int avcodec_send_frame(AVCodecContext* avctx, const AVFrame* frame) {
  return metered<avcodec_send_frame>(__func__, avctx, frame);
}

int avcodec_receive_packet(AVCodecContext* avctx, AVPacket* avpkt) {
  return metered<avcodec_receive_packet>(__func__, avctx, avpkt);
}

void avcodec_free_context(AVCodecContext** avctx) {
  metered<avcodec_free_context>(__func__, avctx);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                   void* argument) noexcept {
  const auto create = real<pthread_create>(__func__);
  if (!in_encoder) return create(thread, attributes, routine, argument);
  auto* start = new (std::nothrow) ThreadStart{routine, argument};
  const int error = start ? create(thread, attributes, run_encoder_thread, start) : EAGAIN;
  if (error != 0) delete start;
  return error;
}

namespace reel::bench {

double encoder_cpu_seconds() { return static_cast<double>(*counter().ns) * 1e-9; }

std::vector<std::string> encoder_meter_prefix() {
  // LD_PRELOAD cannot hold a path with a space, so it names an inherited descriptor.
  static const int library = [] {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&counter), &self);
    return open(self.dli_fname, O_RDONLY);
  }();
  return {"env", "LD_PRELOAD=/proc/self/fd/" + std::to_string(library),
          counter_variable + ("=" + std::to_string(counter().descriptor))};
}

}  // namespace reel::bench
