#include "tools/reel/launch/pulse_connection.hpp"

#include <pulse/pulseaudio.h>

#include "tools/reel/launch/basics.hpp"

namespace reel::launch {
namespace {

// Notes what the library would wait for, so that the caller's loop can do the waiting.
int poll_without_waiting(pollfd* descriptors, unsigned long count, int /*timeout*/, void* noted) {
  static_cast<std::vector<pollfd>*>(noted)->assign(descriptors, descriptors + count);
  return poll(descriptors, count, 0);
}

void free_context(pa_context* context) {
  pa_context_disconnect(context);
  pa_context_unref(context);
}

}  // namespace

SoundServer::SoundServer()
    : loop_(pa_mainloop_new(), pa_mainloop_free),
      context_(pa_context_new(pa_mainloop_get_api(loop_.get()), "Reel"), free_context) {
  pa_mainloop_set_poll_func(loop_.get(), poll_without_waiting, &descriptors_);
  pa_context_connect(context(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr);
  serve_until([&] { return connected(); }, "cannot reach PulseAudio or PipeWire");
}

bool SoundServer::connected() const { return pa_context_get_state(context()) == PA_CONTEXT_READY; }

void SoundServer::add_descriptors(std::vector<pollfd>& descriptors) const {
  descriptors.insert(descriptors.end(), descriptors_.begin(), descriptors_.end());
}

void SoundServer::serve() {
  constexpr int most_rounds = 32;
  for (int round = 0; round < most_rounds; ++round) {
    if (pa_mainloop_iterate(loop_.get(), 0, nullptr) <= 0) return;
  }
}

void SoundServer::serve_until(const std::function<bool()>& done, const std::string& what) {
  const Time deadline = steady_now() + 10s;
  for (serve(); !done(); serve()) {
    if (!PA_CONTEXT_IS_GOOD(pa_context_get_state(context()))) {
      give_up("{}: {}", what, pa_strerror(pa_context_errno(context())));
    }
    if (steady_now() > deadline) give_up("{}: the sound server does not answer", what);
    poll(descriptors_.data(), descriptors_.size(), 20);
  }
}

}  // namespace reel::launch
