#pragma once

#include <reel/recorder.hpp>

#include <list>

#include "tools/reel/launch/process.hpp"
#include "tools/reel/launch/pulse_connection.hpp"

struct pa_sink_input_info;
struct pa_stream;

namespace reel::launch {

/// Records what one program plays, by listening in on each of its streams at the sound server.
/// Nothing is rerouted, so the user hears it as before.
class SoundCapture {
 public:
  /// Gives the recording its sound track. Throws if there is no server, or no room for a track.
  explicit SoundCapture(Recorder& recorder);
  ~SoundCapture();

  /// From now on records the streams of every process that has this environment.
  void follow(Environment& environment);

  /// With no name, the default one. Throws if it cannot be opened.
  void add_microphone(const std::string& device);

  void add_descriptors(std::vector<pollfd>& descriptors) const {
    server_.add_descriptors(descriptors);
  }

  /// Passes on the sound that has come. Throws once, if the server goes away.
  void serve();

 private:
  struct Feed;

  Feed& open(std::uint32_t monitored, const char* device);
  void consider(const pa_sink_input_info& played);

  Recorder& recorder_;
  SoundServer server_;
  std::string tag_;
  std::list<Feed> feeds_;
  bool lost_ = false;
};

}  // namespace reel::launch
