#pragma once

#include <unistd.h>

#include <memory>

namespace reel {

/// For an object with threads, of which a forked child has a copy but not the threads.
class ForkGuard {
 public:
  bool is_a_forked_copy() const { return process_ != ::getpid(); }

 private:
  int process_ = ::getpid();
};

/// Keeps a child that calls `exit` from waiting for its parent's threads, or finishing its files.
template <class T>
void forget_if_forked(std::unique_ptr<T>& object) {
  if (object && object->is_a_forked_copy()) static_cast<void>(object.release());
}

}  // namespace reel
