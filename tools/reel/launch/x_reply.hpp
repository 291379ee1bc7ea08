#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <memory>

namespace reel::launch {

/// Owns a reply of the X server's. It is null if the request failed.
template <class T>
auto owned_reply(T* reply) {
  return std::unique_ptr<T, void (*)(void*)>(reply, std::free);
}

}  // namespace reel::launch
