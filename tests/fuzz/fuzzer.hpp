#pragma once

#include <cstring>
#include <filesystem>
#include <span>

#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/good_inputs.hpp"

namespace reel::test {

struct Fuzzer {
  std::string_view name;
  void (*run)(std::string_view input);  // Throws if a property does not hold.
  std::vector<std::string> (*seeds)();
};

Fuzzer script_fuzzer();
Fuzzer values_fuzzer();
Fuzzer messages_fuzzer();
Fuzzer demo_fuzzer();
Fuzzer files_fuzzer();

/// A temporary folder, which goes at the exit.
const std::filesystem::path& scratch_folder();

void write_bytes(const std::filesystem::path& path, std::string_view bytes);

/// Takes up to so many bytes off the front.
inline std::string_view take_bytes(std::string_view& input, std::size_t count) {
  const std::string_view taken = input.substr(0, count);
  input.remove_prefix(taken.size());
  return taken;
}

/// Takes all that comes before `separator`, and that too.
inline std::string_view take_until(std::string_view& input, std::string_view separator) {
  const std::string_view taken = take_bytes(input, input.find(separator));
  take_bytes(input, separator.size());
  return taken;
}

/// Past the end of the input there are zeros.
template <class Number>
Number take_number(std::string_view& input) {
  Number number{};
  take_bytes(input, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace reel::test
