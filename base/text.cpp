#include "base/text.hpp"

#include <charconv>
#include <cmath>

namespace reel {
namespace {

template <class T>
std::optional<T> parse_all(std::string_view text) {
  text = trimmed(text);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return "";
  return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> number = parse_all<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<int> parse_whole_number(std::string_view text) { return parse_all<int>(text); }

std::optional<bool> parse_flag(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

std::optional<Size> parse_size(std::string_view text) { return parse_pair<Size>(text, "xX"); }

std::optional<FrameRate> parse_rate(std::string_view text) {
  if (const std::optional<double> number = parse_number(text)) return FrameRate(*number);
  return parse_pair<FrameRate>(text, "/");
}

std::optional<std::int64_t> parse_amount(std::string_view text) {
  const std::size_t suffix =
      std::string_view("kmg").find(text.empty() ? ' ' : lower_case(text).back());
  const bool has_suffix = suffix != std::string_view::npos;
  const std::optional<double> number = parse_number(text.substr(0, text.size() - has_suffix));
  if (!number) return std::nullopt;
  const double amount = *number * (has_suffix ? std::pow(1000.0, suffix + 1) : 1);
  if (std::abs(amount) > 1e18) return std::nullopt;
  return std::llround(amount);
}

}  // namespace reel
