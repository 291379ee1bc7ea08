#pragma once

#include <array>
#include <memory>

#include "capture/core/frame_sink.hpp"
#include "capture/core/intake.hpp"
#include "capture/core/memory_feed.hpp"
#include "capture/gl/source_reader.hpp"

namespace reel {

/// Feeds a sink with frames from one GL context, through a readback ring.
/// A failure of GL itself goes to the recording state; a bad call is thrown.
class GlFeed final : ReadbackRing::Client {
 public:
  /// `exposure` brings motion blur, supersampling, an overlay and a range of frames. It may serve
  /// one feed after another. With none, each frame is one capture as it came.
  GlFeed(std::shared_ptr<GlContext> context, const GpuWork& work, Intake& intake,
         RecordingState& recording_state, FrameSink& sink, Blending* blending = nullptr);
  ~GlFeed();

  /// In real time, does ahead of the first capture what would hold that up: it starts the compiles,
  /// and allocates for frames as large as the window. It does nothing if the context is elsewhere.
  void prepare();

  /// Gives whether a frame went into the video.
  bool capture(const Source& source);

  /// Reads a frame that did not, in case it is the last one for some time. Only the newest is kept.
  /// False if there was no room for it.
  bool capture_spare(const Source& source);

  /// Makes a last frame of the sub-frames that have yet to become one, if the context is current.
  void close_shutter();

  /// Hands on what has finished, and never waits.
  void collect();

  /// The same with no GL call, and so from any thread while no other call runs. It needs the
  /// completion markers. The spare goes in once `now` has reached its tick. Gives whether anything
  /// is left; if so, call again after some milliseconds.
  bool collect_without_gl(Time now);

  /// Hands on every frame in flight, so that a frame from elsewhere can follow in order.
  /// The context must be current.
  void flush();

  /// The last call. Flushes if the context is current, and else drops the frames in flight.
  void finish() noexcept;

  bool idle() const { return ring_.idle(); }
  bool context_is_elsewhere() const;

 private:
  // Three slots serve a GPU that keeps up. One that is three frames late needs one more to fill,
  // one for the converter, one queued for it, and one to spare.
  static constexpr int offline_slots = 3;
  static constexpr int realtime_slots = 7;

  // A call with no frame due leaves the ring to the next that has one, unless that is so far off.
  static constexpr std::chrono::milliseconds longest_neglect{50};

  struct InFlight {
    Tick tick = 0;
    Size size{};
    Size canvas{};
    PlaneMap planes{};
    bool needs_blending = false;
    bool is_to_be_summed = false;
  };

  template <class Work>
  void watching_gl(Work&& work);
  template <class Work>
  void with_gl(Work&& work);
  void collect_if_neglected();
  bool sum_on_cpu(const Source& source);
  bool sum_on_gpu(const Source& source, Size size, const SubFrame& sub_frame);
  void note(const SourceReader::Submitted& submitted, Tick tick, Size size);
  void count_buffers();
  bool make_room(StateGuard& guard, Tick tick);
  template <class Read>
  bool close_frame(Size size, std::optional<Time> time, Read&& read);
  void admit_spare(std::optional<Time> now);

  void on_ready(int slot, std::uint8_t* pixels, FrameLease lease, bool provisional) override;
  void on_confirmed(int slot) override;
  void on_lost(int slot, ReadbackRing::Loss loss, bool was_ready) override;

  std::shared_ptr<GlContext> context_;
  Intake& intake_;
  RecordingState& recording_state_;
  FrameSink& sink_;
  Blending plain_;
  Blending& blending_;
  std::optional<Time> last_time_;
  Time collected_at_{};
  MemoryFeed cpu_sums_;
  SourceReader reader_;
  std::array<InFlight, realtime_slots> in_flight_{};
  std::array<Blending, realtime_slots> blendings_;  // As they were, for frames that need blending.
  ReadbackRing ring_;
  std::ptrdiff_t counted_bytes_ = 0;
};

}  // namespace reel
