// What `reel ctl` and a recording say to each other: one request and its reply on each connection.
#pragma once

#include <reel/output.hpp>
#include <reel/settings.hpp>

#include <array>
#include <string>

#include "base/errors.hpp"
#include "tools/reel/ipc/channel.hpp"

namespace reel::cli {

inline constexpr const char* control_socket = "control";

/// Two texts. In a request they are a verb and its argument; in a reply, "ok" or "error" and
/// what to show. The argument of save goes on with settings, each after a zero byte. While it is
/// saved, the recording sends "progress" with a percentage, and takes "cancel".
struct ControlMessage {
  static constexpr std::size_t max_bytes = 16384;

  bool send(ipc::Channel& channel) const {
    const std::string text = head + '\0' + body;
    return text.size() <= max_bytes && channel.send(std::as_bytes(std::span(text)));
  }

  /// The client is waiting, so it gets an error in place of a reply that is too long.
  void send_as_reply(ipc::Channel& channel) const {
    if (head.size() + body.size() < max_bytes) {
      send(channel);
    } else if (head == "error") {
      ControlMessage{head, body.substr(0, max_bytes / 2) + "..."}.send(channel);
    } else {
      ControlMessage{"error", "the answer is over 16 KB long"}.send(channel);
    }
  }

  /// None if no message waits. Throws on one that is too long, as its start may name another file.
  static std::optional<ControlMessage> receive(ipc::Channel& channel) {
    std::array<char, max_bytes + 1> text{};
    const auto received = channel.receive(std::as_writable_bytes(std::span(text).first(max_bytes)));
    if (!received) return std::nullopt;
    if (!received->is_whole) refuse("the message is over 16 KB long");
    const std::string_view whole(text.data(), received->bytes);
    const std::string verb = text.data();
    return ControlMessage{verb, std::string(whole.substr(std::min(verb.size() + 1, whole.size())))};
  }

  std::string head;
  std::string body{};
};

/// What a request to save asks for.
struct SaveRequest {
  std::string path;  // Empty for a dated one.
  ReplaySpan span;
  Settings settings;
};

/// Throws on a bad time or setting.
SaveRequest save_request_from(const ControlMessage& request, FrameRate rate);

}  // namespace reel::cli
