// AMF0, in which RTMP's commands are written, and the numbers in RTMP's headers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace reel::amf {

std::string big_endian(std::uint64_t value, int bytes);
std::uint64_t from_big_endian(std::string_view bytes);

std::string number(double value);

/// These two throw on a text of over 65535 bytes.
std::string text(std::string_view value);
std::string object(const std::map<std::string, std::string>& texts);

inline std::string null() { return "\5"; }

/// What a publisher needs of a server's command.
struct Command {
  std::string name;
  double transaction = 0;
  double result = 0;                          // A number after those two.
  std::map<std::string, std::string> fields;  // The texts in its objects.
};

/// Reads as far as the bytes make sense.
Command read_command(std::string_view bytes);

}  // namespace reel::amf
