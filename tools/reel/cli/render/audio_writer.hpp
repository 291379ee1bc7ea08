#pragma once

#include <reel/recorder.hpp>

#include "tools/reel/cli/render/digest.hpp"
#include "tools/reel/cli/render/program_audio.hpp"

namespace reel::cli {

/// Gives each frame of the video the sound of its frame of the run.
class Soundtrack {
 public:
  /// Before the first frame.
  Soundtrack(Recorder& recorder, Mixer& mixer, FrameRate rate, FrameRange taken);

  /// Tells of the next frame of the run, before it is recorded.
  void add_frame(bool shown);

  /// Gives the hash of all the samples.
  std::string finish();

 private:
  void play_frame();
  std::int64_t first_sample_of(std::int64_t frame) const;

  Mixer& mixer_;
  AudioSource source_;
  FrameRate rate_;
  FrameRange taken_;
  std::deque<bool> waiting_;
  std::int64_t run_frame_ = 0;
  std::int64_t video_frame_ = 0;
  std::int64_t cut_samples_ = 0;
  Digest digest_;
};

}  // namespace reel::cli
