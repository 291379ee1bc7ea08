#pragma once

#include <string>
#include <vector>

namespace reel::test {

struct DecodedAudio {
  std::string codec;
  std::string title;
  int rate = 0;
  int channels = 0;
  double start = 0;            // In seconds.
  double duration = 0;         // By the container, which can trim an encoder's padding.
  std::vector<float> samples;  // Interleaved.

  std::size_t count() const { return samples.size() / channels; }

  /// The amplitude of a tone in one channel.
  double level_of(double hertz, int channel = 0) const;
};

int count_audio_tracks(const std::string& path);
DecodedAudio decode_audio(const std::string& path, int track = 0);

/// When each beep starts, after silence. It holds no samples, so the file may be long.
std::vector<double> beep_times(const std::string& path);

/// When each run of bright frames starts.
std::vector<double> flash_times(const std::string& path);

}  // namespace reel::test
