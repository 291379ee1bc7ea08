#include "app/audio_device.hpp"

#include <SDL.h>

#include <array>
#include <chrono>
#include <cstdio>

namespace game {
namespace {

constexpr int block_samples = 512;

}  // namespace

AudioDevice::AudioDevice(Fill fill) : fill_(std::move(fill)) {
  SDL_AudioSpec format{};
  format.freq = Synth::rate;
  format.format = AUDIO_F32SYS;
  format.channels = 2;
  format.samples = block_samples;
  format.userdata = &fill_;
  format.callback = [](void* user, Uint8* bytes, int size) {
    (*static_cast<Fill*>(user))(
        {reinterpret_cast<Synth::Sample*>(bytes), std::size_t(size) / sizeof(Synth::Sample)});
  };
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (SDL_Init(SDL_INIT_AUDIO) == 0) device_ = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
  if (device_ != 0) {
    SDL_PauseAudioDevice(device_, 0);
    return;
  }
  std::fputs("reel-game: no sound device; recordings still have sound\n", stderr);
  fallback_thread_ =
      std::jthread([this](const std::stop_token& stop) { run_without_device(stop); });
}

AudioDevice::~AudioDevice() {
  if (device_ != 0) SDL_CloseAudioDevice(device_);
  SDL_Quit();
}

void AudioDevice::run_without_device(const std::stop_token& stop) const {
  using Samples = std::chrono::duration<std::int64_t, std::ratio<1, Synth::rate>>;
  std::array<Synth::Sample, block_samples> block{};
  const auto start = std::chrono::steady_clock::now();
  for (Samples played{}; !stop.stop_requested(); played += Samples(block_samples)) {
    std::this_thread::sleep_until(start + played);
    fill_(block);
  }
}

}  // namespace game
