// How frames get from a program to `reel`. The program's environment names a private folder, which
// holds a socket and the SharedState. Each process that draws connects once and has its own slots
// of shared memory. It sends a FrameMessage for each filled slot, and gets the SlotNumber back when
// the slot is free again. All else that the shim has to tell goes as messages, on a second socket.
#pragma once

#include <reel/frame.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "tools/reel/ipc/frame_times.hpp"
#include "tools/reel/ipc/gamma_ramp.hpp"
#include "tools/reel/ipc/main_window.hpp"
#include "tools/reel/ipc/virtual_clock.hpp"

namespace reel::ipc {

inline constexpr const char* folder_variable = "REEL_RUN_FOLDER";
inline constexpr const char* frames_socket = "frames";
inline constexpr const char* messages_socket = "notes";
inline constexpr const char* shared_state_file = "state";

/// If this is set, to the seed, the process runs on a virtual clock from its very start.
inline constexpr const char* seed_variable = "REEL_VIRTUAL_SEED";

/// The name of the display that `reel` has made for the program, if it has.
inline constexpr const char* private_display_variable = "REEL_PRIVATE_DISPLAY";

/// The sound server that a rendered program is told to use. There is none of this name.
inline constexpr const char* missing_sound_server = "reel-no-sound-server";

using SlotNumber = std::uint32_t;
inline constexpr SlotNumber slot_count = 8;

/// A slot's memory file comes with a message whenever it is new. Rows have no padding.
struct FrameMessage {
  enum class Kind {
    pixels,  // The slot holds a frame.
    memory,  // It only brings the slot's file. The other kinds have no slot.
    watch,   // A `fetch` of `x_window` may follow.
    fetch,   // The swap that began at `swapped_at` was not read, and `x_window` still shows it.
  };

  SlotNumber slot = 0;
  PixelFormat format = PixelFormat::rgba8;
  Size size{};
  Time time{};  // On the steady clock: the moment of the video's tick that this frame is for.
  std::int64_t tick = 0;  // On a virtual clock, in its place. See VirtualClockState.
  Kind kind = Kind::pixels;
  std::uint32_t x_window = 0;
  Time swapped_at{};
  std::uint32_t takeover = 0;  // MainWindow::takeovers, when its window became the main one.
  GammaRamp gamma{};
};

struct Message {
  enum class Kind {
    hold,   // The clock stands at `time`, in `tick`, until `reel` answers.
    idle,   // The same, and the program has nothing to do until there is input.
    audio,  // A stream's samples from `time` on, in place of any others. They follow, as floats.
    key,    // These three tell what the program has been sent, at `time` on the steady clock.
    button,
    motion,
  };
  struct Audio {
    int stream = 0;
    int rate = 0;
    int channels = 0;
  };
  struct Input {
    std::uint32_t code = 0;  // X11's keycode or button.
    bool down = false;
    std::uint32_t server_time = 0;
    int x = 0;
    int y = 0;
  };

  Kind kind{};
  Time time{};
  std::int64_t tick = 0;
  Audio audio{};
  Input input{};
};
inline constexpr std::size_t max_floats_in_message = 8192;

/// A program that has gone wrong can send any number. No difference between these overflows.
inline Time usable_time(Time time) { return std::clamp(time, -for_ever / 2, for_ever / 2); }
inline std::int64_t usable_tick(std::int64_t tick) {
  return std::clamp<std::int64_t>(tick, before_start, INT64_MAX / 2);
}

/// Where the program has tried to play.
struct AudioState {
  std::atomic<bool> tried_real_device = false;  // A sound server, or a card's own device file.
  std::atomic<bool> found_alsa_device = false;
};

enum class Readback { automatic, ring, direct };
inline constexpr std::array readback_names{"auto", "ring", "direct"};

/// The part of a window that the video shows. The shim need fill only that part of a slot.
struct ShownPart {
  int x = 0;
  int y = 0;
  std::optional<Size> crop{};
  std::optional<Size> covered{};  // The video's size, if the part is to fill that.
  ScaleFilter filter{};
};

/// What `reel` asks of the shim. It is written before the program starts.
struct PreloadConfig {
  FrameRate rate{};
  bool offline = false;
  std::optional<Size> canvas{};
  Readback readback = Readback::automatic;
  bool reports_input = false;
  std::optional<std::uint64_t> seed{};  // With one, the program runs on a virtual clock.
  WindowFilter window{};
  ShownPart shown{};  // Never with a canvas.
};

/// The counters that only the shim can keep.
inline constexpr std::array shim_counters{
    &Stats::skipped,
    &Stats::bytes_read_back,
    &Stats::dropped_gpu_busy,
    &Stats::dropped_converter_busy,
    &Stats::dropped_encoder_busy,
    &Stats::dropped_unreadable,
    &Stats::dropped_abandoned,
};

/// Memory that `reel` and every process of the program share, with no lock.
struct SharedState {
  std::uint32_t layout = sizeof(SharedState);  // Tells a shim of another version to stay out.
  PreloadConfig config{};
  MainWindow main_window{config.window};
  std::atomic<Time> running_time{};    // `reel`'s own clock, at its last look for frames.
  std::atomic<Time> suspended_time{};  // How much that clock has left out.
  VirtualClockState virtual_clock{};
  AudioState audio{};
  FrameTimes frame_times{};
  GammaRamp gamma{};  // The last that any process has set.
  std::atomic<Time> first_frame_time{};
  std::atomic<std::uint64_t> swaps = 0;
  std::atomic<std::uint64_t> fetched = 0;   // From the X server, after the shim had skipped them.
  std::atomic<std::uint64_t> replaced = 0;  // Sent to `reel`, which showed a later picture instead.
  std::array<std::atomic<std::uint64_t>, shim_counters.size()> counts{};
  std::atomic<Readback> readback_in_use = Readback::automatic;

  /// Why the shim gave up. The text is whole once the flag is set.
  std::array<char, 512> failure{};
  std::atomic<bool> failed = false;
};

}  // namespace reel::ipc
