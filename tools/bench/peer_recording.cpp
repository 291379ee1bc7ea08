#include "tools/bench/peer_recording.hpp"

#include <thread>

#include "tools/bench/video_check.hpp"

namespace reel::bench {

PeerRecording::PeerRecording(const PeerKind& kind, RecordingSpec job) : job_(std::move(job)) {
  job_.path = folder_.file("video.mp4");
  const Stopwatch watch;
  peer_ = kind.start(job_);
  start_ms_ = watch.ms();
}

double PeerRecording::record(const SourceFrame& input) {
  ++frames_;
  const Stopwatch call;
  peer_->record(input);
  return call.ms();
}

void PeerRecording::finish() {
  peer_->finish();
  final_stats_ = peer_->stats();
  peer_.reset();
}

void PeerRecording::check() const {
  const bool paced_by_reel = final_stats_ && job_.mode == Mode::realtime;
  check_frame_count(path(),
                    paced_by_reel ? static_cast<std::int64_t>(final_stats_->encoded) : frames_);
}

double time_recording(const PeerKind& kind, const RecordingSpec& job, const SourceClip& clip,
                      int frames) {
  std::unique_ptr<Peer> peer = kind.start(job);
  const Stopwatch watch;
  for (int frame = 0; frame < frames; ++frame) peer->record(clip[frame]);
  peer->finish();
  peer.reset();
  return watch.seconds();
}

std::vector<Contender> each_peer(const std::vector<PeerKind>& kinds,
                                 const std::function<Figures(const PeerKind&)>& run) {
  std::vector<Contender> contenders;
  contenders.reserve(kinds.size());
  for (const PeerKind& kind : kinds) contenders.push_back({kind.name, [=] { return run(kind); }});
  return contenders;
}

CallTimes play_paced(int fps, int frames, const std::function<double(int frame)>& record) {
  using std::chrono::steady_clock;
  const Time period = Time(std::chrono::seconds(1)) / fps;
  const int opening = opening_frames(frames);
  CallTimes times;
  auto due = steady_clock::now();
  for (int frame = 0; frame < opening + frames; ++frame) {
    (frame < opening ? times.opening_ms : times.steady_ms).push_back(record(frame));
    glFlush();  // As the buffer swap would.
    // A late game goes on from where it is, and does not rush to catch up.
    due = std::max(due + period, steady_clock::now());
    std::this_thread::sleep_until(due);
  }
  return times;
}

}  // namespace reel::bench
