#include "tests/support/audio.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "tests/support/media_file.hpp"

namespace reel::test {
namespace {

float sample_of(const AVFrame& frame, int index, int channel) {
  const auto format = static_cast<AVSampleFormat>(frame.format);
  const bool planar = av_sample_fmt_is_planar(format) != 0;
  const std::uint8_t* plane = frame.extended_data[planar ? channel : 0];
  const int at = planar ? index : index * frame.ch_layout.nb_channels + channel;
  if (av_get_bytes_per_sample(format) == 2)
    return static_cast<float>(reinterpret_cast<const std::int16_t*>(plane)[at]) / 32768;
  return reinterpret_cast<const float*>(plane)[at];
}

double seconds_of(const AVFrame& frame, const AVStream& stream) {
  return static_cast<double>(frame.best_effort_timestamp) * av_q2d(stream.time_base);
}

}  // namespace

double DecodedAudio::level_of(double hertz, int channel) const {
  std::complex<double> sum;
  for (std::size_t i = 0; i < count(); ++i) {
    sum += std::polar(1.0, 2 * std::numbers::pi * hertz * static_cast<double>(i) / rate) *
           double{samples[i * channels + channel]};
  }
  return 2 * std::abs(sum) / static_cast<double>(count());
}

int count_audio_tracks(const std::string& path) {
  return static_cast<int>(MediaFile(path).streams(AVMEDIA_TYPE_AUDIO).size());
}

DecodedAudio decode_audio(const std::string& path, int track) {
  MediaFile file(path);
  const AVStream& stream = *file.streams(AVMEDIA_TYPE_AUDIO).at(track);
  DecodedAudio sound;
  sound.codec = avcodec_get_name(stream.codecpar->codec_id);
  sound.duration = static_cast<double>(stream.duration) * av_q2d(stream.time_base);
  for (const char* key : {"handler_name", "title"}) {
    if (const AVDictionaryEntry* entry = av_dict_get(stream.metadata, key, nullptr, 0))
      sound.title = entry->value;
  }
  file.decode(stream, [&](const AVFrame& frame) {
    if (sound.samples.empty()) sound.start = seconds_of(frame, stream);
    sound.rate = frame.sample_rate;
    sound.channels = frame.ch_layout.nb_channels;
    for (int i = 0; i < frame.nb_samples * sound.channels; ++i) {
      sound.samples.push_back(sample_of(frame, i / sound.channels, i % sound.channels));
    }
  });
  return sound;
}

std::vector<double> beep_times(const std::string& path) {
  MediaFile file(path);
  const AVStream& stream = *file.streams(AVMEDIA_TYPE_AUDIO).at(0);
  std::vector<double> times;
  // Counting samples, as a player does, shows a drift that the timestamps would hide.
  double now = NAN;
  double last_loud = -1;
  file.decode(stream, [&](const AVFrame& frame) {
    if (std::isnan(now)) now = seconds_of(frame, stream);
    for (int i = 0; i < frame.nb_samples; ++i) {
      if (std::abs(sample_of(frame, i, 0)) < 0.2) continue;
      const double time = now + static_cast<double>(i) / frame.sample_rate;
      if (time - last_loud > 0.05) times.push_back(time);
      last_loud = time;
    }
    now += static_cast<double>(frame.nb_samples) / frame.sample_rate;
  });
  return times;
}

std::vector<double> flash_times(const std::string& path) {
  MediaFile file(path);
  const AVStream& stream = *file.streams(AVMEDIA_TYPE_VIDEO).at(0);
  std::vector<double> times;
  bool was_bright = false;
  file.decode(stream, [&](const AVFrame& frame) {
    const bool bright = frame.data[0][0] > 128;
    if (bright && !was_bright) times.push_back(seconds_of(frame, stream));
    was_bright = bright;
  });
  return times;
}

}  // namespace reel::test
