#include "base/suggestion.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace reel {
namespace {

// One of Reel's words, and then what people call the same thing.
constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
    {"record", "capture run start"},
    {"render", "export"},
    {"clip", "cut trim"},
    {"join", "concat merge"},
    {"ctl", "control stop pause resume status save screenshot"},
    {"doctor", "check"},
    {"manual", "man"},
    {"stop", "quit exit end finish"},
    {"resume", "continue unpause"},
    {"save", "replay clip"},
    {"mark", "chapter"},
    {"marker", "chapter"},
    {"screenshot", "shot snapshot"},
    {"wait", "sleep delay pause timeout"},
    {"wait-for", "waitfor wait-until expect"},
    {"caption", "subtitle label"},
    {"program", "command"},
    {"press", "key tap keypress"},
    {"hold", "keydown"},
    {"release", "keyup"},
    {"type", "text write"},
    {"move", "mouse mousemove move-to"},
    {"click", "left-click right-click"},
    {"double-click", "dblclick"},
    {"scroll", "wheel"},
    {"super", "win windows meta cmd command"},
    {"page-up", "pgup"},
    {"page-down", "pgdn pgdown"},
    {"space", "spacebar"},
    {"fps", "r rate framerate frame-rate"},
    {"size", "s resolution scale width height"},
    {"codec", "c c:v vcodec video-codec encoder"},
    {"bitrate", "b b:v video-bitrate"},
    {"audio-codec", "c:a acodec"},
    {"audio-bitrate", "b:a"},
    {"keyframe-interval", "g gop keyint"},
    {"max-bytes", "fs max-size file-size filesize"},
    {"from", "ss start"},
    {"to", "end t duration length"},
    {"plays", "loop loops"},
    {"overwrite", "force"},
    {"output", "out file"},
    {"time", "d duration length seconds"},
    {"skip", "ss start"},
    {"input", "i script"},
    {"cursor", "mouse pointer"},
    {"no-sound", "an mute silent"},
    {"microphone", "mic"},
};

bool is_synonym(const std::string& word, std::string_view choice) {
  return std::ranges::any_of(synonyms, [&](const auto& row) {
    return row.first == choice &&
           (" " + std::string(row.second) + " ").find(" " + word + " ") != std::string::npos;
  });
}

std::string digits_of(std::string_view word) {
  std::string digits(word);
  std::erase_if(digits, [](char letter) { return letter < '0' || letter > '9'; });
  return digits;
}

// Two letters the wrong way round count as one edit.
std::size_t edits_between(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] != to[j - 1])});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> suggestion_for(std::string_view word,
                                               std::span<const std::string_view> choices) {
  constexpr std::size_t longer_than_any_choice = 64;
  const std::string typed = canonical_key(word);
  if (typed.size() > longer_than_any_choice) return std::nullopt;
  const std::size_t most_edits = typed.size() < 3 ? 0 : typed.size() < 7 ? 1 : 2;
  std::optional<std::string_view> nearest;
  std::size_t fewest_edits = most_edits + 1;
  std::vector<std::string_view> completions;
  for (const std::string_view choice : choices) {
    if (is_synonym(typed, choice)) return choice;
    if (typed.size() >= 3 && choice.starts_with(typed)) completions.push_back(choice);
    // Another number is another thing: f13 is not a slip for f1.
    if (digits_of(typed) != digits_of(choice)) continue;
    const std::size_t edits = edits_between(typed, choice);
    if (edits < fewest_edits) nearest = choice;
    fewest_edits = std::min(fewest_edits, edits);
  }
  return !nearest && completions.size() == 1 ? completions[0] : nearest;
}

}  // namespace reel
