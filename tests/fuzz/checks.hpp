// The properties that both the fuzzers here and the mutation tests in tests/faults check.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "base/errors.hpp"
#include "encoder/ffmpeg/stream_address.hpp"
#include "encoder/recorder/settings.hpp"
#include "tools/reel/script/schedule.hpp"

namespace reel::test {

/// GoogleTest reports the exception as a failure, and libFuzzer as a crash.
inline void require_that(bool holds, std::string_view property, std::string_view input = {}) {
  if (!holds) throw std::logic_error(fmt::format("not true: {}\n{}", property, input));
}

/// The message with which `work` fails, if it does. Unlike `attempt`, it catches only a Failure.
template <class Work>
std::optional<std::string> failure_of(Work&& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Failure& failure) {
    require_that(*failure.what() != '\0', "a failure has a message");
    return failure.what();
  }
}

/// Gives whether the setting was taken.
inline bool check_setting(Settings& settings, std::string_view text) {
  const Status taken = settings.set(text);
  require_that(!failure_of([&] { check_ranges(settings); }), "all settings stay in range", text);
  if (taken) return true;
  const auto& [code, message] = taken.error();
  const std::string_view start = std::string_view(message).substr(0, message.find('"'));
  require_that(code == ErrorCode::invalid_argument, "a bad setting is refused", text);
  require_that(start == "unknown setting " || start == "the setting " ||
                   start.ends_with(" cannot be ") || start.starts_with("set `fps` before"),
               "a refusal names the setting", message);
  return false;
}

/// An address around its key. Only `server` and `after_key` may be changed, as the other two are
/// what makes the key a key.
struct AddressForm {
  std::string scheme;
  std::string server;
  std::string before_key;
  std::string after_key;
};

inline const std::vector<AddressForm> address_forms{
    {"rtmp:", "//host:1935", "/live/", ""},
    {"rtmp//", "host", "/live/", ".mp4"},
    {" RTMPS:", "//me:word@host/a", "/b/", "?token=1"},
    {"srt:", "//host:9", "?streamid=%23&passphrase=", "&a=1"}};

/// All that Reel or FFmpeg could print of an address: its shown form, and its server or its error.
inline std::string loggable_parts_of(const std::string& text) {
  std::string parts = shown_form_of(text) + "\n";
  if (!is_url(text)) return parts;
  const std::optional<std::string> error = failure_of([&] {
    const StreamAddress address(text);
    parts += address.shown + "\n" + address.url;
  });
  return parts + error.value_or("");
}

/// Another key must change nothing. To look for the key would not do, as a fuzzer copies it about.
inline void check_key_is_hidden(const AddressForm& form) {
  const auto with_key = [&](const char* key) {
    return form.scheme + form.server + form.before_key + key + form.after_key;
  };
  const std::string text = with_key("s3cretKey");
  require_that(loggable_parts_of(text) == loggable_parts_of(with_key("otherWord")),
               "the key is in no text that may be logged", text);
}

/// Gives the schedule, unless the script has a mistake.
inline std::optional<script::Schedule> check_script(std::string_view text, double rate) {
  const auto parsed = script::parse(text);
  const auto* steps = std::get_if<script::Script>(&parsed);
  auto result = steps ? script::schedule(*steps, rate) : std::get<script::ScriptError>(parsed);
  if (const auto* mistake = std::get_if<script::ScriptError>(&result)) {
    const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
    const auto lines = std::ranges::count_if(text, ends_line) + !ends_line(text.back());
    require_that(mistake->line >= 1 && mistake->line <= lines, "a mistake has its line", text);
    require_that(!mistake->message.empty(), "a mistake has a message", text);
    return std::nullopt;
  }
  const auto& [events, frames] = std::get<script::Schedule>(result);
  require_that(std::ranges::is_sorted(events, {}, &script::TimedEvent::frame),
               "the events are in order", text);
  require_that(events.empty() || (events.front().frame >= 0 && events.back().frame <= frames),
               "the events are within the script's length", text);
  return std::get<script::Schedule>(std::move(result));
}

/// Of the control socket.
inline void check_reply(std::string_view head, std::string_view body, std::string_view request) {
  require_that(head == "ok" || (head == "error" && !body.empty()),
               "a request gets ok, or an error with a message", request.substr(0, 80));
}

}  // namespace reel::test
