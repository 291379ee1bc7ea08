#pragma once

#include <deque>
#include <map>
#include <memory>

#include "tools/reel/launch/message_receiver.hpp"

struct SwrContext;

namespace reel::cli {

/// The program's streams of sound, mixed into one in stereo whose sample 0 is at the first frame.
class Mixer {
 public:
  /// Takes notes of origins and of sound, and passes over the rest.
  void take(const launch::ReceivedNote& note);

  /// The first stream's, if there is one by the first call, so that its samples stay as they are.
  int rate();

  /// Takes what the resamplers still hold.
  void finish();

  /// What comes before `first` is forgotten.
  std::span<const float> mix(std::int64_t first, std::int64_t count);

  static constexpr int channels = 2;

 private:
  struct Stream {
    ipc::Note::Sound format;
    Time began{};
    std::shared_ptr<SwrContext> resampler;
    std::deque<float> samples{};
    std::int64_t forgotten = 0;  // For each channel.

    void forget_until(std::int64_t sample);
  };

  void convert(Stream& stream, const float* samples, int count);

  int rate_ = 0;
  std::map<int, Time> origins_;
  std::map<std::pair<int, int>, Stream> streams_;  // By sender and number.
  std::vector<float> scratch_;
};

}  // namespace reel::cli
