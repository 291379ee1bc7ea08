// Every X11 event reaches a program through one of these, be it by way of Xlib or of a toolkit.
#include <dlfcn.h>

#include <cstring>

#include "tools/reel/preload/clock/callers.hpp"
#include "tools/reel/preload/clock/threads.hpp"
#include "tools/reel/preload/hook.hpp"
#include "tools/reel/preload/message_channel.hpp"
#include "tools/reel/preload/run_guarded.hpp"
#include "tools/reel/preload/x_windows.hpp"

namespace reel::preload::xcb {
namespace {

constexpr std::array libraries{"libxcb.so.1"};

// The core protocol and XInput 2 number these alike.
enum Type { key_press = 2, key_release, button_press, button_release, motion };

template <class T>
T field(const void* event, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const char*>(event) + offset, sizeof(value));
  return value;
}

std::optional<ipc::Message> message_of(const void* event) {
  constexpr int generic_event = 35;
  constexpr std::uint32_t device_event_words = 12;
  int type = field<std::uint8_t>(event, 0) & 0x7f;
  ipc::Message::Input input{.code = field<std::uint8_t>(event, 1),
                            .server_time = field<std::uint32_t>(event, 4),
                            .x = field<std::int16_t>(event, 24),
                            .y = field<std::int16_t>(event, 26)};
  if (type == generic_event && field<std::uint32_t>(event, 4) >= device_event_words) {
    type = field<std::uint16_t>(event, 8);
    input = {.code = field<std::uint32_t>(event, 16),
             .server_time = field<std::uint32_t>(event, 12),
             .x = field<std::int32_t>(event, 44) >> 16,
             .y = field<std::int32_t>(event, 48) >> 16};
  }
  if (type < key_press || type > motion) return std::nullopt;
  input.down = type == key_press || type == button_press;
  using enum ipc::Message::Kind;
  return ipc::Message{.kind = type <= key_release      ? key
                              : type <= button_release ? button
                                                       : ipc::Message::Kind::motion,
                      .time = monotonic_now(),
                      .input = input};
}

void* take_event(void* (*next)(void*), void* connection) {
  void* event = next(connection);
  if (event == nullptr || timing::is_on()) return event;
  run_guarded([&] {
    const std::optional<ipc::Message> message = message_of(event);
    MessageChannel* channel = message ? MessageChannel::get() : nullptr;
    if (channel != nullptr && channel->shared_state().config.reports_input)
      channel->offer(*message);
  });
  return event;
}

void* wait_for_event(void* (*next)(void*), void* connection) {
  timing::set_waiting_for_input(true);
  void* event = take_event(next, connection);
  timing::set_waiting_for_input(false);
  return event;
}

struct Cookie {
  unsigned sequence;
};

Cookie get_geometry(Cookie (*next)(void*, std::uint32_t), void* connection, std::uint32_t window) {
  last_geometry_connection = static_cast<xcb_connection_t*>(connection);
  return next(connection, window);
}

}  // namespace

REEL_SHIM_EXPORT unsigned xcb_get_geometry(void* connection, std::uint32_t window) {
  return Hook<"xcb_get_geometry", libraries, get_geometry>::linked(connection, window).sequence;
}
REEL_SHIM_EXPORT void* xcb_poll_for_event(void* connection) {
  return Hook<"xcb_poll_for_event", libraries, take_event>::linked(connection);
}
REEL_SHIM_EXPORT void* xcb_poll_for_queued_event(void* connection) {
  return Hook<"xcb_poll_for_queued_event", libraries, take_event>::linked(connection);
}
REEL_SHIM_EXPORT void* xcb_wait_for_event(void* connection) {
  return Hook<"xcb_wait_for_event", libraries, wait_for_event>::linked(connection);
}

}  // namespace reel::preload::xcb

xcb_connection_t* reel::preload::xcb_connection_of(void* display) {
  static constexpr std::array xlib_xcb{"libX11-xcb.so.1"};
  // Mesa has loaded it already, but not every driver does.
  static constinit std::atomic<bool> was_opened = false;
  if (!was_opened.exchange(true)) dlopen(xlib_xcb[0], RTLD_LAZY);
  return call<"XGetXCBConnection", xlib_xcb, xcb_connection_t*>(display);
}
