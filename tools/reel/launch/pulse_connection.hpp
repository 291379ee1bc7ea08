#pragma once

#include <poll.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

struct pa_context;
struct pa_mainloop;

namespace reel::launch {

/// A connection to PulseAudio, or to PipeWire in its place. It runs in the caller's own loop.
class PulseConnection {
 public:
  /// Throws if there is no server. It never starts one.
  PulseConnection();
  PulseConnection(const PulseConnection&) = delete;
  PulseConnection& operator=(const PulseConnection&) = delete;

  void add_descriptors(std::vector<pollfd>& descriptors) const;

  /// Runs the callbacks that are due. Never waits.
  void serve();

  /// Serves until `done`. Throws `what` if the connection ends or the server does not answer.
  void serve_until(const std::function<bool()>& done, const std::string& what);

  pa_context* context() const { return context_.get(); }
  bool connected() const;

 private:
  std::vector<pollfd> descriptors_;
  std::shared_ptr<pa_mainloop> loop_;
  std::shared_ptr<pa_context> context_;
};

}  // namespace reel::launch
