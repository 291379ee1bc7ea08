#include "tools/reel/cli/render/audio_writer.hpp"

extern "C" {
#include <libavutil/mathematics.h>
}

namespace reel::cli {

Soundtrack::Soundtrack(Recorder& recorder, Mixer& mixer, FrameRate rate, FrameRange taken)
    : mixer_(mixer),
      source_(recorder.add_audio({.rate = mixer.rate(), .channels = Mixer::channels}).value()),
      rate_(rate),
      taken_(taken) {}

std::int64_t Soundtrack::first_sample_of(std::int64_t frame) const {
  return av_rescale(frame, std::int64_t{mixer_.rate()} * rate_.seconds, rate_.frames);
}

// A frame's sound is made after it is drawn, and a resampler or a lock may keep it a little longer.
void Soundtrack::add_frame(bool shown) {
  const auto frames_of_lag = static_cast<std::size_t>(rate_.per_second() / 4);
  while (waiting_.size() > frames_of_lag) play_frame();
  waiting_.push_back(shown);
}

void Soundtrack::play_frame() {
  const bool shown = waiting_.front();
  waiting_.pop_front();
  ++run_frame_;
  const std::int64_t first = first_sample_of(video_frame_);
  if (!shown) {
    cut_samples_ = first_sample_of(run_frame_) - first;
    mixer_.mix(first + cut_samples_, 0);
    return;
  }
  const std::int64_t count = first_sample_of(video_frame_ + 1) - first;
  const std::span<const float> samples = mixer_.mix(first + cut_samples_, count);
  source_.push(samples.data(), count);
  if (video_frame_ >= taken_.first && video_frame_ < taken_.end)
    digest_.add(std::as_bytes(samples));
  ++video_frame_;
}

std::string Soundtrack::finish() {
  mixer_.finish();
  while (!waiting_.empty()) play_frame();
  return digest_.take();
}

}  // namespace reel::cli
