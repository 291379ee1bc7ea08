#include "encoder/pipeline/audio_stage.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace reel {

using namespace std::chrono_literals;

AudioStage::AudioStage(bool offline, int niceness, std::shared_ptr<const TimelineEvents> events,
                       RecordingState& recording_state)
    : offline_(offline),
      niceness_(niceness),
      events_(std::move(events)),
      recording_state_(recording_state) {}

AudioStage::~AudioStage() { close({}); }

std::shared_ptr<SourceQueue> AudioStage::add_source(PcmFormat format, bool planar,
                                                    const std::string& track, Time delay,
                                                    bool may_add_track) {
  constexpr std::size_t max_tracks = 8;
  constexpr std::size_t max_sources = 64;
  auto inlet = std::make_shared<SourceQueue>(format, planar, offline_, events_);
  const std::lock_guard lock(mutex_);
  std::erase_if(inlets_, [](const auto& gone) { return gone.expired(); });
  if (inlets_.size() == max_sources)
    refuse("a recording may have at most {} sources of sound", max_sources);
  const std::size_t index = std::ranges::find(plans_, track, &TrackPlan::name) - plans_.begin();
  if (index == plans_.size()) {
    if (!may_add_track)
      fail(ErrorCode::wrong_state, "a new track of sound must be added before the first frame");
    if (index == max_tracks) refuse("a recording may have at most {} tracks of sound", max_tracks);
    if (!thread_.is_started())
      thread_ = BackgroundThread("reel-sound", niceness_, [this] { run(); });
    plans_.push_back({track, {format}});
  } else if (may_add_track) {
    plans_[index].sources.push_back(format);
  }
  inlets_.push_back(inlet);
  new_sources_.push_back({inlet, index, delay});
  return inlet;
}

void AudioStage::expect_encode() {
  const std::lock_guard lock(mutex_);
  ++expected_encodes_;
}

void AudioStage::cancel_encode() {
  const std::lock_guard lock(mutex_);
  --expected_encodes_;
  wake();
}

void AudioStage::connect(const AudioSpec& spec, const StreamInfo& video,
                         const std::shared_ptr<PacketFanout>& fanout) {
  std::unique_lock lock(mutex_);
  const std::vector<TrackPlan> plans = spec.codec.empty() ? std::vector<TrackPlan>() : plans_;
  lock.unlock();

  Connection connection{fanout, {}};
  Streams streams{video};
  for (const TrackPlan& plan : plans) {
    const int stream = static_cast<int>(streams.size());
    streams.push_back(
        connection.encoders.emplace_back(spec, Track::format_for(plan.sources), stream)
            .stream_info());
    streams.back().title = plan.name;
  }
  fanout->begin(std::move(streams));

  lock.lock();
  if (over_) recording_state_.status().value();
  if (!plans.empty()) new_connections_.push_back(std::move(connection));
  --expected_encodes_;
  wake();
}

void AudioStage::close(Time end) {
  const std::lock_guard lock(mutex_);
  if (!end_) end_ = end;
  for (const auto& inlet : inlets_) {
    if (const auto living = inlet.lock()) living->close();
  }
  wake();
}

// With the mutex held.
void AudioStage::wake() {
  has_news_ = true;
  woken_.notify_one();
}

void AudioStage::run() {
  recording_state_.watch([&] { mix_until_the_end(); });
  std::unique_lock lock(mutex_);
  over_ = true;
  connections_.splice(connections_.end(), new_connections_);
  lock.unlock();
  close({});
  for (Connection& connection : connections_) {
    for (int track = 0; track < std::ssize(connection.encoders); ++track) {
      const auto write = [&](const Packet& packet) { connection.fanout->write(packet); };
      recording_state_.watch([&] { connection.encoders[track].flush(write); });
      recording_state_.watch([&] { connection.fanout->end_stream(track + 1); });
    }
  }
}

// The host's audio thread may not even wake another, so this one polls. It hurries while there is
// much to do, as in an export that runs faster than real time. While nothing is recorded, nothing
// can be pushed, and it sleeps.
void AudioStage::mix_until_the_end() {
  for (std::optional<Time> pause = 1ms;;) {
    const News news = wait_for_news(pause);
    const Time work = drain_sources(news.end.has_value());
    if (news.may_mix) {
      for (std::size_t track = 0; track < tracks_.size(); ++track) mix(track, news);
      if (news.end) return;
    }
    const bool at_rest = pause == 20ms && work == Time{} && !news.rolling;
    pause = work > 100ms ? 200us : std::min<Time>(2 * pause.value_or(1ms), 20ms);
    if (at_rest) pause.reset();
  }
}

AudioStage::News AudioStage::wait_for_news(std::optional<Time> pause) {
  std::unique_lock lock(mutex_);
  const auto take_news = [&] { return std::exchange(has_news_, false); };
  pause ? void(woken_.wait_for(lock, *pause, take_news)) : woken_.wait(lock, take_news);
  // Before the sources are drained, so that all that was pushed by this time is there.
  const Timeline& timeline = events_->timeline;
  const News news{timeline.now(), timeline.stretch().has_value(), expected_encodes_ == 0, end_};
  const std::vector<TrackPlan> plans = new_sources_.empty() ? std::vector<TrackPlan>() : plans_;
  const std::vector<Source> sources = std::exchange(new_sources_, {});
  connections_.splice(connections_.end(), new_connections_);
  lock.unlock();

  connections_.remove_if(
      [](const Connection& connection) { return connection.fanout->has_ended(); });
  tracks_.resize(std::max(tracks_.size(), plans.size()));
  for (const Source& source : sources) {
    Track& track = tracks_[source.track];
    track.set_format(Track::format_for(plans[source.track].sources));
    track.voices().emplace_back(source.inlet, track.format(), source.delay, offline_);
  }
  return news;
}

Time AudioStage::drain_sources(bool for_the_last_time) {
  Time longest{};
  for (Track& track : tracks_) {
    for (Voice& voice : track.voices()) {
      const std::int64_t taken = voice.drain();
      if (for_the_last_time) voice.finish();
      recording_state_.count(&Stats::audio_samples, taken);
      recording_state_.count(&Stats::dropped_audio_samples,
                             static_cast<std::int64_t>(voice.inlet().take_dropped()));
      longest = std::max(longest, time_from(taken, {1, voice.inlet().format().rate}));
    }
  }
  return longest;
}

void AudioStage::mix(std::size_t index, const News& news) {
  Track& track = tracks_[index];
  const std::int64_t target = target_for(track, news);
  for (std::int64_t first = track.mixed(); first < target; first = track.mixed()) {
    const std::span<const float> samples = track.mix_towards(target);
    for (Connection& connection : connections_) {
      connection.encoders[index].encode(
          first, samples, [&](const Packet& packet) { connection.fanout->write(packet); });
    }
  }
}

std::int64_t AudioStage::target_for(const Track& track, const News& news) const {
  if (news.end) return track.place_of(*news.end);
  const std::int64_t now = track.place_of(news.now);
  if (offline_)
    return std::clamp(track.complete_until(), track.place_of(news.now - Voice::longest_offline_lag),
                      now);
  // Time for a callback that is late, or that brings sound which was recorded earlier.
  return news.rolling ? track.place_of(news.now - 250ms) : now;
}

}  // namespace reel
