#pragma once

#include <vector>

#include "encoder/ffmpeg/stream_address.hpp"

namespace reel {

/// Sets FFmpeg's log callback to one that prints as its own does, less the secrets below.
void censor_ffmpeg_log();

/// While this exists, the address's secrets are masked in what FFmpeg logs on this thread.
class ScopedLogRedaction {
 public:
  explicit ScopedLogRedaction(const StreamAddress& address);
  ~ScopedLogRedaction();
  ScopedLogRedaction(const ScopedLogRedaction&) = delete;
  ScopedLogRedaction& operator=(const ScopedLogRedaction&) = delete;

 private:
  std::vector<std::string> words_;
};

}  // namespace reel
