#pragma once

#include "encoder/ffmpeg/video_encoder.hpp"
#include "encoder/pipeline/audio_stage.hpp"

namespace reel {

struct ConvertedFrame {
  Tick tick = 0;
  Av<AVFrame> pixels{};
  Time ready_at{};
};

inline bool share_pixels(const AVFrame& one, const AVFrame& other) {
  return one.data[0] == other.data[0];
}

inline constexpr double rounding_slack = 1e-3;  // In ticks.

Tick first_tick_from(Time time, FrameRate rate);

/// Feeds the encoder one frame for each tick, repeating the last where no new one came.
class EncodeStage {
 public:
  /// Is shown each frame as it is encoded, and then the end.
  class FrameObserver {
   public:
    virtual void show(const AVFrame& frame, Time time) = 0;
    virtual void close(Time end) = 0;

   protected:
    ~FrameObserver() = default;
  };

  struct Setup {
    VideoSpec video;
    AudioSpec audio;
    int niceness = 0;
    Tick first_tick = 0;
    FrameObserver* observer = nullptr;  // The encode that has one also keeps up with the clock.
  };

  EncodeStage(Setup setup, std::shared_ptr<PacketFanout> next, AudioStage& sound,
              const TimelineEvents& events, RecordingState& recording_state);
  ~EncodeStage() { inbox_.close(); }

  /// Offline it waits for room. In real time there is always room for a frame that was admitted
  /// to the recording state, and any other is dropped if there is none.
  bool deliver(ConvertedFrame frame);
  bool is_over() const { return over_; }
  const char* encoder_name() const { return encoder_name_; }
  void close(Tick end);
  void join() { thread_.join(); }

 private:
  void run();
  template <class Work>
  void encoding(Work&& work);
  void release_sound();
  void open(const AVFrame& first_frame);
  void show(ConvertedFrame frame);
  void hold(Av<AVFrame> pixels);
  void repeat_until(Tick end, Time waiting_since);
  void repeat_if_overdue();
  void drain_if_awaited();
  void finish();
  void encode_held(Tick tick);
  void warn_once_if_slow();

  Tick next_repeat() const;
  Tick next_beside_a_cut() const;
  std::optional<Time> keyframe_wanted() const;
  Tick latest_overdue() const;
  std::optional<Time> time_until_repeat() const;

  VideoSpec spec_;
  Tick ticks_per_second_;
  AudioSpec audio_;
  FrameObserver* observer_;
  std::shared_ptr<PacketFanout> next_;
  AudioStage& sound_;
  const TimelineEvents& events_;
  RecordingState& recording_state_;
  PacketHandler write_;
  std::unique_ptr<FrameEncoder> encoder_;
  Av<AVFrame> held_;
  bool held_is_unseen_ = false;
  Tick last_encoded_;
  Tick last_left_out_ = -1;
  Tick drained_until_ = 0;
  bool encoded_any_ = false;
  bool sound_waits_ = true;
  std::atomic<const char*> encoder_name_;
  bool follows_clock_ = false;
  bool broken_ = false;
  bool warned_ = false;
  std::atomic<bool> over_ = false;
  std::atomic<Tick> end_ = 0;
  BoundedQueue<ConvertedFrame> inbox_;
  TimelineEvents::Listener listener_{events_, [this] { inbox_.stir(); }};
  BackgroundThread thread_;
};

}  // namespace reel
