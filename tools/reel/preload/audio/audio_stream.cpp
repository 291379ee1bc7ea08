#include "tools/reel/preload/audio/audio_stream.hpp"

#include <pthread.h>

#include <cmath>
#include <map>
#include <mutex>
#include <vector>

#include "tools/reel/preload/clock/callers.hpp"
#include "tools/reel/preload/clock/scheduler.hpp"
#include "tools/reel/preload/message_channel.hpp"

namespace reel::preload::sound {
namespace {

struct Voice {
  Stream stream;
  std::function<void(std::span<float>)> fill;
};

struct Choir {
  std::mutex mutex;
  std::map<const void*, Voice> voices;
  std::vector<float> samples;
};

// Never destroyed. A child that is forked has none of its parent's devices.
constinit std::atomic<Choir*> the_choir = nullptr;

}  // namespace

Stream::Stream(int rate, int channels) {
  static constinit std::atomic<int> count = 0;
  note_ = {
      .kind = ipc::Note::Kind::sound, .time = timing::now(), .sound = {count++, rate, channels}};
  if (MessageChannel* line = MessageChannel::get()) line->send(note_);
}

void Stream::send(std::span<const float> samples) {
  const timing::RealTime real;
  const std::size_t channels = note_.sound.channels;
  sent_ += static_cast<std::int64_t>(samples.size() / channels);
  for (MessageChannel* line = MessageChannel::get(); line != nullptr && !samples.empty();) {
    const std::size_t count =
        std::min(samples.size(), ipc::most_floats_in_note / channels * channels);
    line->send(note_, samples.first(count));
    samples = samples.subspan(count);
  }
}

Time Stream::end() const {
  return note_.time + time_of(static_cast<double>(sent_) / note_.sound.rate);
}

std::size_t Stream::floats_until(Time time) const {
  const std::int64_t wanted = std::llround(seconds_in(time - note_.time) * note_.sound.rate);
  return std::max<std::int64_t>(wanted - sent_, 0) * note_.sound.channels;
}

void add_voice(const void* device, Stream stream, std::function<void(std::span<float>)> fill) {
  static const int registered = pthread_atfork(nullptr, nullptr, [] { the_choir = nullptr; });
  static_cast<void>(registered);
  if (Choir* none = nullptr; the_choir == none) the_choir.compare_exchange_strong(none, new Choir);
  Choir& choir = *the_choir;
  const std::lock_guard lock(choir.mutex);
  choir.voices.insert_or_assign(device, Voice{stream, std::move(fill)});
}

void remove_voice(const void* device) {
  Choir* choir = the_choir;
  if (choir == nullptr) return;
  const std::lock_guard lock(choir->mutex);
  choir->voices.erase(device);
}

void play_until(Time time) {
  Choir* choir = the_choir;
  if (choir == nullptr) return;
  const std::lock_guard lock(choir->mutex);
  for (auto& [device, voice] : choir->voices) {
    // In pieces, since before the first frame no tick cuts a long sleep short.
    while (const std::size_t count = voice.stream.floats_until(
               std::min<Time>(time, voice.stream.end() + std::chrono::seconds(1)))) {
      choir->samples.assign(count, 0);
      voice.fill(choir->samples);
      voice.stream.send(choir->samples);
    }
  }
}

}  // namespace reel::preload::sound
