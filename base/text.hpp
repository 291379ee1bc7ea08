// Values as people type them. No function here depends on the locale.
#pragma once

#include <reel/frame.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace reel {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// Each gives none unless the whole text is such a value.
std::optional<double> parse_number(std::string_view text);
std::optional<int> parse_whole_number(std::string_view text);
std::optional<bool> parse_flag(std::string_view text);
std::optional<Size> parse_size(std::string_view text);            // 1280x720
std::optional<FrameRate> parse_rate(std::string_view text);       // 60, 59.94, 30000/1001
std::optional<std::int64_t> parse_amount(std::string_view text);  // 6000000, 6000k, 6M

/// Two whole numbers with one of `separators` between them.
template <class Pair>
std::optional<Pair> parse_pair(std::string_view text, const char* separators) {
  const std::size_t at = text.find_first_of(separators);
  if (at == std::string_view::npos) return std::nullopt;
  const std::optional<int> first = parse_whole_number(text.substr(0, at));
  const std::optional<int> second = parse_whole_number(text.substr(at + 1));
  if (!first || !second) return std::nullopt;
  return Pair{*first, *second};
}

}  // namespace reel
