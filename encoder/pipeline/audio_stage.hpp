#pragma once

#include <list>

#include "encoder/audio/track_mixer.hpp"
#include "encoder/ffmpeg/audio_encoder.hpp"
#include "encoder/pipeline/fanout.hpp"

namespace reel {

/// Mixes the sources into tracks as the video's time passes, and encodes them for each encode.
/// Its thread starts with the first source.
class AudioStage {
 public:
  AudioStage(bool offline, int niceness, std::shared_ptr<const TimelineEvents> events,
             RecordingState& recording_state);
  ~AudioStage();

  /// Throws if the track is new and `may_add_track` is false, or past the limits.
  std::shared_ptr<SourceQueue> add_source(PcmFormat format, bool planar, const std::string& track,
                                          Time delay, bool may_add_track);

  /// Holds the mixing back until a `connect` or a `cancel`, so that an encode misses no sound.
  void expect_encode();
  void cancel_encode();

  /// Opens an encoder for each track, and begins the fanout with the video and those streams.
  void connect(const AudioSpec& spec, const StreamInfo& video,
               const std::shared_ptr<PacketFanout>& fanout);

  /// The sound ends at this time. Does not wait.
  void close(Time end);
  void join() { thread_.join(); }

 private:
  struct Source {
    std::shared_ptr<SourceQueue> inlet;
    std::size_t track;
    Time delay;
  };
  struct TrackPlan {
    std::string name;
    std::vector<PcmFormat> sources;  // Those from before the first frame.
  };
  struct Connection {
    std::shared_ptr<PacketFanout> fanout;
    std::vector<AudioEncoder> encoders;
  };

  struct News {
    Time now;
    bool rolling;
    bool may_mix;
    std::optional<Time> end;
  };

  void run();
  void mix_until_the_end();
  News wait_for_news(std::optional<Time> pause);
  void wake();
  Time drain_sources(bool for_the_last_time);
  void mix(std::size_t index, const News& news);
  std::int64_t target_for(const Track& track, const News& news) const;

  bool offline_;
  int niceness_;
  std::shared_ptr<const TimelineEvents> events_;
  RecordingState& recording_state_;

  std::mutex mutex_;  // For the members down to the blank line; the rest are the worker's.
  std::condition_variable woken_;
  bool has_news_ = false;
  std::vector<TrackPlan> plans_;
  std::vector<std::weak_ptr<SourceQueue>> inlets_;
  std::vector<Source> new_sources_;
  std::list<Connection> new_connections_;
  int expected_encodes_ = 0;
  std::optional<Time> end_;
  bool over_ = false;

  std::vector<Track> tracks_;
  std::list<Connection> connections_;
  TimelineEvents::Listener listener_{*events_, [this] {
                                       const std::lock_guard lock(mutex_);
                                       wake();
                                     }};
  BackgroundThread thread_;
};

}  // namespace reel
