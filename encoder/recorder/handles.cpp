// The public handles on parts of a recording.
#include <reel/audio.hpp>
#include <reel/output.hpp>

#include "encoder/audio/source_queue.hpp"
#include "encoder/ffmpeg/ffmpeg_log.hpp"
#include "encoder/pipeline/output_stage.hpp"

namespace reel {

void AudioSource::push(const void* samples, std::size_t count) const noexcept {
  if (queue_) queue_->push(samples, count);
}

void AudioSource::set_gain(float gain) const noexcept {
  if (queue_) queue_->gain = gain;
}

Pending<void> Output::stop() const {
  stage_->stop();
  return Pending<void>(stage_);
}

void Output::split() const { stage_->split(); }
Status Output::status() const { return stage_->status(); }
OutputStats Output::stats() const { return stage_->stats(); }

std::string without_secrets(std::string_view output) { return shown_form_of(output); }

void hide_keys_in_ffmpeg_log() noexcept { censor_ffmpeg_log(); }

}  // namespace reel
