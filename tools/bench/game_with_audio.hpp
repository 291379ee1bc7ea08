#pragma once

#include <reel/reel.hpp>

#include <random>

#include "tools/bench/peers/peer.hpp"

namespace reel::bench {

/// A game that shows a clip and plays noise.
class GameWithAudio {
 public:
  GameWithAudio(Size size, const std::string& content)
      : size_(size), clip_(size, content), noise_(2 * sample_rate) {
    std::minstd_rand random(1);
    for (float& sample : noise_) sample = std::uniform_real_distribution(-0.2F, 0.2F)(random);
  }

  Recorder start(const std::string& output, const RecordingSpec& job) const {
    return Recorder::start(gl_, output, typed_settings_for(job)).value();
  }

  void capture(Recorder& recorder, int frame) const {
    const Source source{
        .framebuffer = clip_[frame].framebuffer, .width = size_.width, .height = size_.height};
    recorder.capture(source).value();
  }

  void push_audio(const AudioSource& source, int frame, int fps) const {
    const std::size_t count = sample_rate / fps;
    source.push(&noise_[2 * count * (frame % fps)], count);
  }

 private:
  static constexpr std::size_t sample_rate = 48000;

  Size size_;
  SourceClip clip_;
  std::vector<float> noise_;
  Gl gl_ = Gl::load(headless::Context::load).value();
};

}  // namespace reel::bench
