#pragma once

#include "base/url.hpp"
#include "encoder/ffmpeg/av.hpp"

namespace reel {

/// A stream's URL, taken apart so that its key is in no text that Reel or FFmpeg prints.
struct StreamAddress {
  /// Throws, without repeating the URL, if it lacks a part that its scheme needs, or if it is RTMPS
  /// and this FFmpeg would not check the server's name.
  explicit StreamAddress(std::string_view text);

  std::string scheme;
  std::string shown;     // The scheme, the host and any port.
  std::string endpoint;  // The host, and the port even if it is the scheme's usual one.
  std::string url;       // The endpoint as FFmpeg connects to it: tcp://, tls:// or srt://.

  std::string user;
  std::string password;
  std::string application;  // With any instance and query.
  std::string key;          // With any query.
  Options srt_options;
};

/// The pairs after the first question mark, as they are written.
Options query_of(std::string_view text);

}  // namespace reel
