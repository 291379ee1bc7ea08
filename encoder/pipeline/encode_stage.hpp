#pragma once

#include "encoder/ffmpeg/frame_encoder.hpp"
#include "encoder/pipeline/audio_stage.hpp"
#include "encoder/pipeline/encoder_load.hpp"
#include "encoder/pipeline/first_frames.hpp"
#include "encoder/pipeline/frame_backlog.hpp"
#include "encoder/pipeline/repeat_policy.hpp"
#include "encoder/pipeline/resize_policy.hpp"

namespace reel {

/// Runs one video encoder on a thread. It gives it each new frame, and the repeats of its policy.
class EncodeStage {
 public:
  /// Gets each picture with the time up to which it is known to be shown, and then the end.
  class FrameObserver {
   public:
    virtual void observe(const AVFrame& frame, const SharedSource& source, Time until,
                         Size size_to_come) = 0;
    virtual bool is_behind() const = 0;
    virtual void close(Time end) = 0;

   protected:
    ~FrameObserver() = default;
  };

  struct Setup {
    VideoSpec video;
    AudioSpec audio;
    int niceness = 0;
    Time zero{};                        // The recording's time at its tick 0.
    FrameObserver* observer = nullptr;  // The encode that has one also keeps up with the clock.
  };

  EncodeStage(Setup setup, std::shared_ptr<PacketFanout> next, AudioStage& audio,
              const Timeline& timeline, RecordingState& recording_state);
  ~EncodeStage() { inbox_.close(); }

  /// Offline it waits for room. In real time there is always room for a frame that is in flight,
  /// and any other is dropped if there is none.
  bool deliver(ConvertedFrame frame);
  bool is_behind() const {
    return spec_.realtime && inbox_.size() >= RecordingState::max_in_flight / 2;
  }
  bool is_over() const { return over_; }
  const char* encoder_name() const { return encoder_name_; }
  void close(Tick end);
  void join() { thread_.join(); }

 private:
  void run(bool tracks_are_settled);
  template <class Work>
  void unless_broken(Work&& work);
  void release_audio();
  void connect_audio();
  void open(const ConvertedFrame& first);
  std::unique_ptr<FrameEncoder> new_encoder(const VideoSpec& spec, Size size);
  bool keep_frames_while_waiting(Time waited);
  ConvertedFrame pop_backlog();
  void write(Packet packet);
  void describe_video();
  void use(std::unique_ptr<FrameEncoder> encoder);
  void resize_for_new_file(Tick tick);
  bool must_hold() const;
  void hold();
  void observe_until(Tick end);
  void take(ConvertedFrame frame);
  void repeat_until(Tick end, Time waiting_since);
  void drain_if_awaited();
  void finish();
  void encode_held(Tick tick);
  void note_cost(Time cost);
  void count_gap_before(Tick tick);
  void warn_once_if_scaled_up(Tick tick);
  void warn_once_if_slow();
  Time time_at(Tick tick) const { return zero_ + time_of(tick, spec_.rate); }
  RepeatPolicy::Moment moment() const;

  VideoSpec spec_;
  Time zero_;
  RepeatPolicy policy_;
  ResizePolicy resizing_{spec_};
  EncoderLoad load_{spec_.rate};
  AudioSpec audio_spec_;
  FrameObserver* observer_;
  std::shared_ptr<PacketFanout> next_;
  AudioStage& audio_;
  const Timeline& timeline_;
  RecordingState& recording_state_;
  PacketHandler write_;
  std::unique_ptr<FrameEncoder> encoder_;
  std::shared_ptr<const StreamInfo> video_;
  Size refused_size_;
  std::optional<FirstFrames> first_frames_;
  SourceConverter source_converter_{spec_};
  Av<AVFrame> held_;
  SharedSource held_source_;
  bool streams_hold_ = false;
  bool audio_waits_ = true;
  std::atomic<const char*> encoder_name_;
  bool broken_ = false;
  bool warned_of_drops_ = false;
  bool warned_of_gap_ = false;
  bool warned_of_scaling_ = false;
  std::atomic<bool> over_ = false;
  std::atomic<Tick> end_ = 0;
  BoundedQueue<ConvertedFrame> inbox_;
  FrameBacklog backlog_{inbox_, recording_state_};
  Time backlog_popped_at_{};
  Timeline::Listener listener_{timeline_, [this] { inbox_.wake(); }};
  BackgroundThread thread_;
};

}  // namespace reel
