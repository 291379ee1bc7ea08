// The program's audio on the virtual clock, on its way to `reel`.
#pragma once

#include <functional>
#include <span>

#include "base/clock.hpp"
#include "tools/reel/ipc/protocol.hpp"

namespace reel::preload::audio {

/// One device's samples, from now on and with no gap.
class Stream {
 public:
  Stream(int rate, int channels);

  /// They are interleaved.
  void send(std::span<const float> samples);

  /// When the samples so far have been played.
  Time end() const;

  /// How many more it takes to reach `time`, counting each channel's.
  std::size_t floats_until(Time time) const;

 private:
  ipc::Message message_;
  std::int64_t sent_ = 0;  // For each channel.
};

/// Calls `fill` for each interval as the clock passes it, while the program's threads
/// are idle. Its samples are silent to begin with. It replaces any stream of the same device.
void add_stream(const void* device, Stream stream, std::function<void(std::span<float>)> fill);
void remove_stream(const void* device);

void play_until(Time time);

}  // namespace reel::preload::audio
