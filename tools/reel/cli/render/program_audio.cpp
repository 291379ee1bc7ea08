#include "tools/reel/cli/render/program_audio.hpp"

#include <algorithm>
#include <cmath>

extern "C" {
#include <libswresample/swresample.h>
}

namespace reel::cli {
namespace {

constexpr int usual_sample_rate = 48000;
constexpr std::size_t most_streams = 4096;
// Of a process that has not drawn, whose last block may reach past its first frame.
constexpr int most_early_seconds = 10;

bool is_playable(const ipc::Note::Sound& format) {
  return format.rate >= 1000 && format.rate <= 768'000 && format.channels >= 1 &&
         format.channels <= 8;
}

std::shared_ptr<SwrContext> resampler_for(const ipc::Note::Sound& format, int rate) {
  AVChannelLayout from;
  AVChannelLayout to;
  av_channel_layout_default(&from, format.channels);
  av_channel_layout_default(&to, Mixer::channels);
  SwrContext* made = nullptr;
  swr_alloc_set_opts2(&made, &to, AV_SAMPLE_FMT_FLT, rate, &from, AV_SAMPLE_FMT_FLT, format.rate, 0,
                      nullptr);
  std::shared_ptr<SwrContext> resampler(made, [](SwrContext* owned) { swr_free(&owned); });
  // As a sound card plays it, and not 3 dB lower.
  constexpr double to_both_sides[] = {1, 1};
  if (made != nullptr && format.channels == 1) swr_set_matrix(made, to_both_sides, 1);
  if (made == nullptr || swr_init(made) < 0)
    launch::give_up("cannot convert sound of {} channels at {} Hz", format.channels, format.rate);
  return resampler;
}

}  // namespace

void Mixer::Stream::forget_until(std::int64_t sample) {
  const std::int64_t count =
      std::clamp<std::int64_t>(sample - forgotten, 0, std::ssize(samples) / channels);
  samples.erase(samples.begin(), samples.begin() + count * channels);
  forgotten += count;
}

int Mixer::rate() {
  if (rate_ == 0) rate_ = usual_sample_rate;
  return rate_;
}

void Mixer::take(const launch::ReceivedNote& note) {
  if (note.kind == ipc::Note::Kind::origin) origins_[note.sender] = note.time;
  if (note.kind != ipc::Note::Kind::sound || !is_playable(note.sound)) return;
  if (rate_ == 0) rate_ = note.sound.rate;
  const std::pair name(note.sender, note.sound.stream);
  if (!streams_.contains(name)) {
    if (streams_.size() == most_streams)
      launch::give_up("the program has opened over {} sound devices", most_streams);
    streams_.emplace(name, Stream{note.sound, note.time, resampler_for(note.sound, rate_)});
  }
  Stream& stream = streams_.at(name);
  if (note.samples.empty()) return;
  convert(stream, note.samples.data(),
          static_cast<int>(note.samples.size()) / stream.format.channels);
  if (origins_.contains(note.sender)) return;
  stream.forget_until(stream.forgotten + std::ssize(stream.samples) / channels -
                      std::int64_t{most_early_seconds} * rate_);
}

void Mixer::convert(Stream& stream, const float* samples, int count) {
  const int room = std::max(swr_get_out_samples(stream.resampler.get(), count), 1);
  scratch_.resize(std::size_t{channels} * room);
  auto* output = reinterpret_cast<std::uint8_t*>(scratch_.data());
  const auto* input = reinterpret_cast<const std::uint8_t*>(samples);
  const std::ptrdiff_t made = swr_convert(stream.resampler.get(), &output, room,
                                          samples != nullptr ? &input : nullptr, count);
  if (made > 0)
    stream.samples.insert(stream.samples.end(), scratch_.begin(),
                          scratch_.begin() + made * channels);
}

void Mixer::finish() {
  for (auto& [name, stream] : streams_) convert(stream, nullptr, 0);
}

std::span<const float> Mixer::mix(std::int64_t first, std::int64_t count) {
  scratch_.assign(count * channels, 0);
  for (auto& [name, stream] : streams_) {
    const auto origin = origins_.find(name.first);
    if (origin == origins_.end()) continue;
    const std::int64_t start = std::llround(
        (launch::in_seconds(stream.began) - launch::in_seconds(origin->second)) * rate());
    stream.forget_until(first - start);
    const std::int64_t lead = start + stream.forgotten - first;
    if (lead < 0) continue;
    const std::int64_t values = std::min(std::ssize(stream.samples), (count - lead) * channels);
    for (std::int64_t i = 0; i < values; ++i) scratch_[lead * channels + i] += stream.samples[i];
  }
  return scratch_;
}

}  // namespace reel::cli
