#pragma once

#include <reel/recorder.hpp>

#include <list>

#include "tools/reel/launch/process.hpp"
#include "tools/reel/launch/pulse_connection.hpp"

struct pa_sink_input_info;
struct pa_stream;

namespace reel::launch {

/// Records what one program plays, by monitoring each of its streams at the sound server.
/// Nothing is rerouted, so the user hears it as before.
class AudioCapture {
 public:
  /// Gives the recording its audio track. Throws if there is no server, or the format has no audio.
  explicit AudioCapture(Recorder& recorder);
  ~AudioCapture();

  /// From now on records the streams of every process that has this environment.
  void follow(ChildEnvironment& environment);

  /// With no name, the default one. Throws if it cannot be opened.
  void add_microphone(const std::string& device);

  void add_descriptors(std::vector<pollfd>& descriptors) const {
    server_.add_descriptors(descriptors);
  }

  /// Passes on the audio that has come. Throws once, if the server goes away.
  void serve();

 private:
  struct Stream;

  Stream& open(std::uint32_t monitored, const char* device);
  void capture_if_ours(const pa_sink_input_info& played);

  Recorder& recorder_;
  PulseConnection server_;
  std::string tag_;
  std::list<Stream> streams_;
  bool lost_ = false;
};

}  // namespace reel::launch
