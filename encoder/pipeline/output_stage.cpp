#include "encoder/pipeline/output_stage.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/log.hpp"

namespace reel {

using namespace std::chrono_literals;

OutputStage::OutputStage(Setup setup, int niceness, std::shared_ptr<Timeline> timeline,
                         RecordingState& recording_state)
    : setup_(std::move(setup)),
      timeline_(std::move(timeline)),
      recording_state_(recording_state),
      end_(setup_.end) {
  if (setup_.opens_at_once) sink_ = setup_.make_sink(*this);
  thread_ = BackgroundThread("reel-write", niceness, [this] { run(); });
}

void OutputStage::begin(const Streams& streams, std::vector<PacketGroup> history) {
  {
    const std::lock_guard lock(mutex_);
    streams_ = streams;
    history_ = std::move(history);
  }
  queue_.try_push({});
}

void OutputStage::offer(const Packet& packet, bool may_wait) {
  offer_tail(nullptr);
  if (packet.is_video()) newest_ = std::max(newest_.load(), packet.time);
  if (packet.is_video_keyframe()) overflowed_ = false;
  if (!overflowed_ && (may_wait ? queue_.push({packet}) : queue_.try_push({packet}))) return;
  if (is_over() || closing_) return;
  if (dropped_frames_ == 0)
    log(LogLevel::warning, "{} is too slow, and is losing frames", setup_.name);
  overflowed_ = true;
  count_dropped(packet);
}

void OutputStage::offer_tail(std::shared_ptr<const Tail> tail) {
  const std::lock_guard lock(mutex_);
  tail_ = overflowed_ ? nullptr : std::move(tail);
}

void OutputStage::hold(const AVFrame& picture) {
  queue_.try_push({.held_picture = owned(av_frame_clone(&picture))});
}

void OutputStage::close(const Status& encoding) {
  {
    const std::lock_guard lock(mutex_);
    if (!closing_) encoding_ = encoding;
  }
  closing_ = true;
  queue_.close();
}

void OutputStage::stop() {
  Time never = Time::max();
  end_.compare_exchange_strong(never, timeline_->request_keyframe());
  queue_.try_push({});
}

void OutputStage::split() {
  if (!setup_.can_split) return;
  if (setup_.follows_frame_size) timeline_->request_unfitted_frames();
  const Time time = timeline_->request_keyframe();
  const std::lock_guard lock(mutex_);
  if (splits_.size() < max_packets) splits_.push_back(time);
}

bool OutputStage::take_split_request(Time time) {
  const std::lock_guard lock(mutex_);
  return std::erase_if(splits_, [&](Time asked) { return reaches(time, asked); }) > 0;
}

bool OutputStage::starts_file_in(Time after, Time until) const {
  const auto is_within = [&](Time time) { return !reaches(after, time) && reaches(until, time); };
  const std::lock_guard lock(mutex_);
  return !setup_.is_clip && !reaches(until, end_) &&
         (is_within(setup_.start) || std::ranges::any_of(splits_, is_within));
}

reel_output_stats OutputStage::stats() const {
  return {static_cast<std::uint64_t>(state_), bytes_, dropped_frames_, parts_};
}

Status OutputStage::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void OutputStage::count_bytes(std::int64_t bytes) {
  bytes_ += bytes;
  recording_state_.count(&Stats::bytes_written, bytes);
}

void OutputStage::count_dropped(const Packet& packet) {
  if (!packet.is_video()) return;
  ++dropped_frames_;
  recording_state_.count(&Stats::lost_by_outputs);
}

void OutputStage::count_new_part() {
  const std::lock_guard lock(mutex_);
  status_ = {};
  ++parts_;
  state_ = REEL_OUTPUT_WRITING;
}

void OutputStage::report_reconnecting(const Error& error) {
  const std::lock_guard lock(mutex_);
  status_ = error;
  state_ = REEL_OUTPUT_RECONNECTING;
}

void OutputStage::run() {
  Status result = attempt([&] { write_all(); });
  if (!result) log(LogLevel::error, "{}", result.error().message);
  sink_.reset();
  {
    const std::lock_guard lock(mutex_);
    status_ = result = result.ok() && !setup_.is_clip ? encoding_ : result;
    history_.clear();
    first_group_.clear();
    tail_.reset();
  }
  state_ = result ? REEL_OUTPUT_FINISHED : REEL_OUTPUT_FAILED;
  closing_ = true;
  queue_.close();
  while (queue_.pop()) {
  }
  set_result(result);
}

void OutputStage::write_all() {
  if (!sink_) sink_ = setup_.make_sink(*this);
  Time idle_since = monotonic_now();
  for (bool running = true; running;) {
    std::optional<Time> wait = written_to_ ? sink_->idle() : std::nullopt;
    if (end_.load() != Time::max()) wait = std::min<Time>(wait.value_or(50ms), 50ms);
    const std::optional<Message> message = queue_.pop(wait);
    if (!write_history()) break;
    const bool is_due = reaches(timeline_->upcoming(), end_);
    if (message || !is_due) idle_since = monotonic_now();
    running = message
                  ? take(*message)
                  : !queue_.drained() && (!is_due || keeps_waiting(monotonic_now() - idle_since));
    if (running && message && timeline_->is_offline()) queue_.let_items_collect(2ms);
  }
  if (seeks_start_) write_first_group();
  // Finishing may take minutes, and the encode is neither to wait for that nor to count losses.
  closing_ = true;
  queue_.close();
  if (written_to_) return sink_->finish();
  if (!setup_.is_clip) return;
  fail(ErrorCode::wrong_state, "cannot write {}: {}", setup_.name,
       is_past_the_end_ && end_.load() > Time{} ? "the replay buffer no longer has that time"
                                                : "nothing has been recorded yet");
}

bool OutputStage::write_history() {
  std::unique_lock lock(mutex_);
  const std::vector<PacketGroup> history = std::exchange(history_, {});
  lock.unlock();
  for (const PacketGroup& group : history) {
    for (const Packet& packet : *group) {
      if (!write(packet)) return false;
    }
  }
  return true;
}

bool OutputStage::take(const Message& message) {
  if (message.held_picture && written_to_) {
    held_at_ = written_to_;
    sink_->hold(*message.held_picture);
  }
  return !message.packet.data || write(message.packet);
}

// When a clip is asked for, its first frames may still be inside the encoder.
bool OutputStage::write(const Packet& packet) {
  if (!seeks_start_) return write_in_range(packet);
  if (packet.is_video_keyframe() && reaches(setup_.start, packet.time)) first_group_.clear();
  first_group_.push_back(packet);
  return !packet.is_video() || reaches(setup_.start, packet.time + packet.duration) ||
         write_first_group();
}

bool OutputStage::write_first_group() {
  seeks_start_ = false;
  return std::ranges::all_of(std::exchange(first_group_, {}),
                             [&](const Packet& packet) { return write_in_range(packet); });
}

bool OutputStage::write_in_range(const Packet& packet) {
  if (packet.is_video() && held_at_ && !reaches(packet.time, *held_at_)) return true;
  const Time written_to = written_to_.value_or(packet.time);
  if (reaches(written_to, end_)) {
    // A frame later than all so far is never followed by an earlier B-frame, so the cut is clean.
    // The last frame of a slow second encode lasts longer than its audio should.
    const Time audio_end = time_of(first_tick_from(end_, timeline_->rate()), timeline_->rate());
    // A clip that ends in the past has no keyframe there, so B-frames may follow that audio.
    const bool ends_with_video = packet.is_video() || setup_.is_clip;
    is_past_the_end_ =
        reaches(packet.time, ends_with_video ? written_to : std::min(written_to, audio_end));
    if (is_past_the_end_) return false;
  }
  // An animation that has been enlarged starts over.
  if (setup_.is_animation && packet.keyframe) {
    const Size size = size_of(*packet.video->parameters);
    if (std::exchange(size_, size) != size && !reaches(packet.time, written_to))
      written_to_.reset();
  }
  if (!written_to_) {
    const bool is_early = !setup_.is_clip && !reaches(packet.time, setup_.start);
    if (!packet.is_video_keyframe() || is_early) return true;
    std::unique_lock lock(mutex_);
    const Streams streams = streams_from(packet, streams_);
    lock.unlock();
    sink_->begin(streams, packet.time);
  }
  if (packet.is_video()) written_to_ = std::max(written_to, packet.time + packet.duration);
  const StageTimer timer(recording_state_, &Stats::write_time);
  sink_->write(packet);
  return true;
}

// While no new frames come, as in a pause, the last ones stay inside the encoder until asked for.
bool OutputStage::keeps_waiting(Time idle_for) {
  std::unique_lock lock(mutex_);
  const bool needs_audio = written_to_ && streams_.size() > 1;
  lock.unlock();
  if (!needs_audio && reaches(written_to_.value_or(setup_.start), end_)) return false;
  timeline_->await_frames_until(end_);
  return !write_tail(idle_for) && idle_for < 5s;
}

bool OutputStage::write_tail(Time idle_for) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Tail> tail = tail_;
  if (!tail || queue_.size() > 0 || !history_.empty()) return false;
  lock.unlock();
  // Audio ends at the nearest sample. What a host has yet to push is waited for a second.
  const bool has_audio = tail->audio_end >= end_.load() - 500us || idle_for > 1s;
  if (!(has_audio && reaches(tail->video_end, end_)) && idle_for < 5s) return false;
  for (const Packet& packet : tail->packets) {
    if (!write(packet)) break;
  }
  return true;
}

}  // namespace reel
