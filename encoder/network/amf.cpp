#include "encoder/network/amf.hpp"

#include <bit>

#include "base/errors.hpp"

namespace reel::amf {
namespace {

enum class Marker : std::uint8_t {
  number = 0,
  boolean = 1,
  text = 2,
  object = 3,
  null = 5,
  undefined = 6,
  map = 8,
  object_end = 9,
};

std::string byte_of(Marker marker) { return big_endian(static_cast<int>(marker), 1); }

// A login repeats the server's challenge, which may be of any length.
std::string with_length(std::string_view value) {
  if (value.size() > UINT16_MAX) fail(ErrorCode::io, "a text is over RTMP's limit of 64 KB");
  return big_endian(value.size(), 2).append(value);
}

}  // namespace

std::string big_endian(std::uint64_t value, int bytes) {
  std::string written;
  while (bytes-- > 0) written += static_cast<char>(value >> (8 * bytes));
  return written;
}

std::uint64_t from_big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

std::string number(double value) {
  return byte_of(Marker::number) + big_endian(std::bit_cast<std::uint64_t>(value), 8);
}

std::string text(std::string_view value) { return byte_of(Marker::text) + with_length(value); }

std::string object(const std::map<std::string, std::string>& texts) {
  std::string written = byte_of(Marker::object);
  for (const auto& [name, value] : texts) written += with_length(name) + text(value);
  return written + with_length("") + byte_of(Marker::object_end);
}

Command read_command(std::string_view bytes) {
  const auto take = [&](std::size_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(taken.size());
    return taken;
  };
  const auto take_text = [&] { return std::string(take(from_big_endian(take(2)))); };

  Command command;
  for (int index = 0, depth = 0; !bytes.empty(); ++index) {
    const std::string field = depth > 0 ? take_text() : "";
    switch (static_cast<Marker>(from_big_endian(take(1)))) {
      case Marker::number: {
        const auto value = std::bit_cast<double>(from_big_endian(take(8)));
        if (depth == 0) (index == 1 ? command.transaction : command.result) = value;
        break;
      }
      case Marker::text: {
        const std::string value = take_text();
        if (index == 0) command.name = value;
        if (depth == 1) command.fields[field] = value;
        break;
      }
      case Marker::boolean: take(1); break;
      case Marker::map: take(4); [[fallthrough]];
      case Marker::object: ++depth; break;
      case Marker::object_end: --depth; break;
      case Marker::null:
      case Marker::undefined: break;
      default: return command;
    }
  }
  return command;
}

}  // namespace reel::amf
