#pragma once

#include <array>
#include <vector>

#include "capture/core/cpu_accumulator.hpp"
#include "capture/core/frame_sink.hpp"
#include "capture/core/intake.hpp"

namespace reel {

/// Feeds a sink with frames from the host's own memory.
class MemoryFeed {
 public:
  /// With no `exposure`, each frame is one capture as it came.
  MemoryFeed(Intake& intake, RecordingState& recording_state, FrameSink& sink,
             Blending* blending = nullptr)
      : intake_(intake),
        recording_state_(recording_state),
        sink_(sink),
        blending_(blending ? *blending : plain_) {}

  void submit(const FrameView& view);

  /// Makes a last frame of the sub-frames that have yet to become one.
  void close_shutter();

 private:
  static constexpr int copy_count = 4;
  static constexpr int hosts_slot = copy_count;

  void close_frame(const FrameView& view, const SubFrame& sub_frame);
  void lend(Tick tick, const Picture& picture);
  void lend_in_place(Tick tick, const Picture& picture);
  void lend_a_copy(Tick tick, const Picture& picture);
  void deliver(Tick tick, const Picture& picture, int slot);

  Intake& intake_;
  RecordingState& recording_state_;
  FrameSink& sink_;
  Blending plain_;
  Blending& blending_;
  CpuAccumulator accumulator_{blending_};
  std::optional<Time> last_time_;
  std::array<std::vector<std::uint8_t>, copy_count> copies_;
  LeaseTracker leases_;
};

}  // namespace reel
