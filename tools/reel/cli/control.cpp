#include "tools/reel/cli/control.hpp"

#include <sstream>

#include "tools/reel/cli/options.hpp"

namespace reel::cli {

SaveRequest save_request_from(const ControlMessage& request, FrameRate rate) {
  SaveRequest clip;
  std::istringstream words(request.body);
  std::getline(words, clip.path, '\0');
  for (std::string word; std::getline(words, word, '\0');) {
    if (word.starts_with("ago=")) {
      clip.span.after = -parse_length(word.substr(4), rate, true);
    } else {
      clip.settings.set(word).value();
    }
  }
  if (request.head.starts_with("save "))
    clip.span.before = parse_length(request.head.substr(5), rate) - clip.span.after;
  return clip;
}

}  // namespace reel::cli
