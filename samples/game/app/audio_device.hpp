#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <thread>

#include "sound/synth.hpp"

namespace game {

/// Asks for sound in real time, on another thread, and plays it through SDL. With no device it
/// still asks at the same pace, so that recordings have sound.
class AudioDevice {
 public:
  using Fill = std::function<void(std::span<Synth::Sample>)>;

  explicit AudioDevice(Fill fill);
  AudioDevice(const AudioDevice&) = delete;
  AudioDevice& operator=(const AudioDevice&) = delete;
  ~AudioDevice();

 private:
  void run_without_device(const std::stop_token& stop) const;

  Fill fill_;
  std::uint32_t device_ = 0;
  std::jthread fallback_thread_;
};

}  // namespace game
