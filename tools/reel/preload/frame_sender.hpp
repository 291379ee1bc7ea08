#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "capture/core/clock.hpp"
#include "capture/core/picture.hpp"
#include "tools/link/channel.hpp"
#include "tools/link/protocol.hpp"
#include "tools/link/shared_memory.hpp"

namespace reel::shim {

/// This process's slots of shared memory, and the way to `reel`. One thread at a time uses it.
class FrameSender {
 public:
  /// A slot that is being filled. Its rows are bottom-up.
  struct Parcel {
    link::SlotNumber slot = 0;
    Size size{};
    std::uint8_t* pixels = nullptr;
  };

  FrameSender(link::Channel channel, const link::Orders& orders)
      : channel_(std::move(channel)), orders_(orders) {}

  /// The moment of tick 0, on the steady clock.
  void set_origin(Time origin) { origin_ = origin; }

  /// On a virtual clock: the tick that the next frame is for.
  void set_virtual_tick(Tick tick) { virtual_tick_ = tick; }

  /// None if `reel` is gone or, in real time, has every slot. Offline it waits for one.
  std::optional<Parcel> take(Size size);

  void send(const Parcel& parcel, PixelFormat format, Tick tick);
  void give_up(const Parcel& parcel) { slots_[parcel.slot].busy = false; }

  /// Has `reel` watch the window, which it must do from before a swap that it is to fetch.
  /// Thread: any.
  void ask_to_watch(std::uint32_t x_window);

  /// Has `reel` take the frame for `tick` from the X server. Thread: any.
  void ask_to_fetch(std::uint32_t x_window, Size size, Tick tick, Time swapped_at);

  /// Thread: any.
  bool connected() const { return connected_; }

  /// Closes the connection and frees the slots.
  void disconnect();

 private:
  struct Slot {
    std::optional<link::SharedMemory> memory;
    link::Descriptor unsent_file;
    bool busy = false;
  };

  Slot* free_slot();
  Time moment_of(Tick tick) const { return origin_ + time_of(tick, orders_.rate); }
  bool post(const link::FrameNote& note, int file = -1);

  link::Channel channel_;
  link::Orders orders_;
  Time origin_{};
  Tick virtual_tick_ = 0;
  std::array<Slot, link::slot_count> slots_;
  std::atomic<bool> connected_ = true;
};

}  // namespace reel::shim
