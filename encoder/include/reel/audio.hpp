/// @file
/// Adding audio to a recording.
#pragma once

#include <reel/frame.hpp>

#include <memory>
#include <string>

namespace reel {

class SampleSink;

/// The type of an audio sample: a 32-bit float, or a signed integer of 16 or 32 bits.
enum class SampleFormat { f32, s16, s32 };

/// Describes an audio source.
struct AudioFormat {
  int rate = 48000;  ///< Samples per second, from 1000 to 768000.

  /// From 1 to 8 channels: mono, stereo, 2.1, quad, 4.1, 5.1, 6.1 or 7.1. The channels are in the
  /// order that WAV and SDL use.
  int channels = 2;

  SampleFormat format = SampleFormat::f32;  ///< The type of each sample.
  bool planar = false;                      ///< True if each channel has its own array.
  std::string track{};  ///< The track's name. Sources that name the same track are mixed.
  float gain = 1;       ///< The factor by which the samples are multiplied.

  /// The time from the push until the audio is heard, from -0.2 to 10 seconds. For a microphone,
  /// the delay is negative.
  Time delay{};
};

/// One source of audio, such as the game's mixer or a microphone.
///
/// Recorder::add_audio() and Deck::add_audio() create sources. Copies refer to the same source, and
/// a source may outlive its recorder or deck.
class REEL_API AudioSource {
 public:
  /// Copies `count` samples per channel into the recording. If the source is planar, `samples`
  /// points to an array with one pointer per channel. Audio that you push while the recording is
  /// paused or stopped is discarded. Time without audio becomes silence.
  ///
  /// In real-time mode, the call takes no lock, allocates nothing and never waits. Audio from
  /// before the first frame is discarded.
  ///
  /// In offline mode, each sample directly follows the previous sample. Push each frame's audio
  /// along with that frame, or earlier.
  /// Thread: one at a time, such as the thread of your audio callback.
  void push(const void* samples, std::size_t count) const noexcept;

  /// Sets the factor by which the source's samples are multiplied. 0 mutes the source.
  /// Thread: any.
  void set_gain(float gain) const noexcept;

 private:
  friend class Deck;
  friend class Recorder;
  explicit AudioSource(std::shared_ptr<SampleSink> sink) : sink_(std::move(sink)) {}
  std::shared_ptr<SampleSink> sink_;
};

}  // namespace reel
