#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "tools/bench/machine.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/peers/peer.hpp"

namespace reel::bench {

/// One recording by one peer, to a file that lives as long as this does.
class PeerRecording {
 public:
  PeerRecording(const PeerKind& kind, RecordingSpec job);

  /// The time that the peer took to start.
  double start_ms() const { return start_ms_; }

  /// Gives the milliseconds for which the call held this thread.
  double record(const SourceFrame& input);

  /// Finishes the file and frees all that the peer holds.
  void finish();

  /// Throws unless the finished file holds every frame: in real time, all that Reel claims.
  void check() const;

  /// Only before `finish`.
  const Peer& peer() const { return *peer_; }

  /// Only after `finish`, and only for Reel.
  const std::optional<Stats>& final_stats() const { return final_stats_; }

  const std::string& path() const { return job_.path; }

 private:
  ScratchFolder folder_;
  RecordingSpec job_;
  std::unique_ptr<Peer> peer_;
  double start_ms_ = 0;
  int frames_ = 0;
  std::optional<Stats> final_stats_;
};

/// Records `frames` frames to `job.path` as fast as the peer takes them, and returns the seconds
/// from the first frame until the peer is destroyed.
double time_recording(const PeerKind& kind, const RecordingSpec& job, const SourceClip& clip,
                      int frames);

/// A contender for each kind of peer, all measured by `run`.
std::vector<Contender> each_peer(const std::vector<PeerKind>& kinds,
                                 const std::function<Figures(const PeerKind&)>& run);

/// The first frames pay for buffers, shaders and opening the encoder, whatever the peer.
constexpr int opening_frames(int frames_to_come) { return std::min(10, frames_to_come / 2); }

struct CallTimes {
  std::vector<double> opening_ms;
  std::vector<double> steady_ms;
};

/// Plays a game that sleeps between frames to hold `fps`: the opening frames, then `frames` more.
/// `record` is given each frame's number, and returns the time that it took.
CallTimes play_paced(int fps, int frames, const std::function<double(int frame)>& record);

}  // namespace reel::bench
