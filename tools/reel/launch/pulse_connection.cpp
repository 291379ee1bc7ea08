#include "tools/reel/launch/pulse_connection.hpp"

#include <pulse/pulseaudio.h>

#include "base/clock.hpp"
#include "base/errors.hpp"

namespace reel::launch {
namespace {

using namespace std::chrono_literals;

// Records what the library would wait for, so that the caller's loop can do the waiting.
int poll_without_waiting(pollfd* descriptors, unsigned long count, int /*timeout*/,
                         void* recorded) {
  static_cast<std::vector<pollfd>*>(recorded)->assign(descriptors, descriptors + count);
  return poll(descriptors, count, 0);
}

void free_context(pa_context* context) {
  pa_context_disconnect(context);
  pa_context_unref(context);
}

}  // namespace

PulseConnection::PulseConnection()
    : loop_(pa_mainloop_new(), pa_mainloop_free),
      context_(pa_context_new(pa_mainloop_get_api(loop_.get()), "Reel"), free_context) {
  pa_mainloop_set_poll_func(loop_.get(), poll_without_waiting, &descriptors_);
  pa_context_connect(context(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr);
  serve_until([&] { return connected(); }, "cannot reach PulseAudio or PipeWire");
}

bool PulseConnection::connected() const {
  return pa_context_get_state(context()) == PA_CONTEXT_READY;
}

void PulseConnection::add_descriptors(std::vector<pollfd>& descriptors) const {
  descriptors.insert(descriptors.end(), descriptors_.begin(), descriptors_.end());
}

void PulseConnection::serve() {
  constexpr int max_rounds = 32;
  for (int round = 0; round < max_rounds; ++round) {
    if (pa_mainloop_iterate(loop_.get(), 0, nullptr) <= 0) return;
  }
}

void PulseConnection::serve_until(const std::function<bool()>& done, const std::string& what) {
  const Time deadline = monotonic_now() + 10s;
  for (serve(); !done(); serve()) {
    if (!PA_CONTEXT_IS_GOOD(pa_context_get_state(context()))) {
      fail(ErrorCode::system, "{}: {}", what, pa_strerror(pa_context_errno(context())));
    }
    if (monotonic_now() > deadline)
      fail(ErrorCode::system, "{}: the sound server does not answer", what);
    poll(descriptors_.data(), descriptors_.size(), 20);
  }
}

}  // namespace reel::launch
