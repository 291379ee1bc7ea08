#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "tools/link/protocol.hpp"
#include "tools/shim/idle_timer.hpp"
#include "tools/shim/swap.hpp"
#include "tools/shim/window_reader.hpp"

namespace reel::shim {

/// One process's part in a recording. Thread: any.
class Tap {
 public:
  /// Null if no `reel` listens in that folder.
  static std::unique_ptr<Tap> connect(const std::string& folder);
  Tap(link::Channel channel, const link::Descriptor& board_file);

  /// Gives whether it was the main window's.
  bool on_swap(const Swap& swap);
  void after_main_swap();
  void on_leave(void* context);
  void on_destroy(void* display, void* context);

  /// Sends what is still in flight, and takes no more frames.
  void on_exit();

  /// In a child that has just been forked, which has none of the tap's threads.
  void disown() { sender_.disconnect(); }

 private:
  /// Swaps of one window with no rest between them.
  struct Run {
    Time start{};
    std::uintptr_t window = 0;
    std::uint32_t x_window = 0;
  };

  Size size_of(const Swap& swap, Time now) const;
  void record(const Swap& swap, Size size, Time now);
  void start_run(const Swap& swap, Time now);
  bool on_idle();
  bool ask_for_unread_frame(Time now);
  void open_reader(const Swap& swap);
  void close_reader();
  void finish_reading();
  void publish_counts();
  void stop();

  link::SharedMemory board_memory_;
  link::Board& board_;
  const link::Orders orders_;
  const pid_t process_ = getpid();
  std::atomic<bool> stopped_ = false;

  std::atomic<void*> source_context_ = nullptr;
  std::atomic<void*> source_display_ = nullptr;

  std::timed_mutex mutex_;  // Taken only for the main window and its context.
  Time swap_time_{};
  std::optional<Time> swap_returned_at_;
  std::optional<Size> unread_;  // The last swap's, if that is neither in the video nor the spare.
  Run run_;
  Ledger ledger_;
  Stats published_{};
  Timeline timeline_{[this] { return swap_time_; }};
  Intake intake_;
  FrameSender sender_;
  std::optional<Time> last_left_;
  int contexts_left_behind_ = 0;
  bool warned_ = false;
  std::shared_ptr<GlContext> context_;
  std::unique_ptr<WindowReader> reader_;
  std::optional<IdleTimer> idle_timer_;
};

}  // namespace reel::shim
