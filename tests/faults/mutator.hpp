#pragma once

#include "tests/faults/fault_case.hpp"

namespace reel::test {

/// A few random edits of good input: bytes, ranges, extreme numbers, and pieces of `words`.
inline std::string mutated(std::string text, Random& random,
                           const std::vector<std::string>& words) {
  // clang-format off
  static const std::vector<std::string> awkward{
      "0", "1", "-1", "2", "7", "0.001", "1e-320", "1e308", "nan", "inf", "-0", "0x10", "16384",
      "16385", "65536", "2147483647", "-2147483648", "4294967296", "9223372036854775808", "", " ",
      "\t", "\r\n", "\xef\xbb\xbf", "\xff", "%s%n", "{}", "\"", "\\", std::string(1, '\0')};
  // clang-format on
  for (int edits = 1 + random.below(3); edits > 0; --edits) {
    const std::size_t at = random.below(text.size() + 1);
    const std::size_t length = random.below(std::min<std::size_t>(text.size() - at, 12) + 1);
    const std::size_t number = std::min(text.find_first_of("0123456789", at), text.size());
    switch (random.below(8)) {
      case 0: text.replace(at, 1, 1, static_cast<char>(random.below(256))); break;
      case 1: text.erase(at, length); break;
      case 2: text.insert(at, text.substr(at, length)); break;
      case 3: text.insert(at, random.of(awkward)); break;
      case 4: text.replace(at, length, random.of(words)); break;
      case 5: text.insert(at, random.one_in(20) ? 5000 : 2, text[at]); break;
      default:
        text.replace(number, text.find_first_not_of("0123456789.", number) - number,
                     random.of(awkward));
    }
  }
  return text;
}

}  // namespace reel::test
