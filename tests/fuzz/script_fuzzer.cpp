// The input is a script.
#include "base/clock.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tools/reel/script/key_list.hpp"
#include "tools/reel/script/line_reader.hpp"
#include "tools/reel/script/script_writer.hpp"

namespace reel::test {
namespace {

using script::TimedEvent;

// Pango takes nothing else.
void require_utf8(const std::string& text) {
  require_that(script::characters_of(text) && text.find('\0') == text.npos,
               "text that is drawn is UTF-8", text);
}

void check_events(std::span<const TimedEvent> events, double rate) {
  script::KeyList keys;
  for (const TimedEvent& event : events) {
    require_that(event.frame > 0 || !event.is_input(), "no input comes before the window");
    if (const auto* caption = std::get_if<script::Caption>(&event.action))
      require_utf8(caption->text);
    if (std::holds_alternative<script::Show>(event.action)) keys.forget_released();
    const auto* change = std::get_if<script::Change>(&event.action);
    if (change == nullptr) continue;
    const double time = static_cast<double>(event.frame) / rate;
    keys.add(*change, time);
    for (const auto& label : keys.labels_at(time)) require_utf8(label.text);
  }
}

/// As --save-input would write these events.
std::string saved_script_of(std::span<const TimedEvent> events, double rate) {
  script::ScriptWriter writer;
  std::string text;
  Time time{};
  for (const TimedEvent& event : events) {
    time = std::min<Time>(time_of(static_cast<double>(event.frame) / rate), script::max_duration);
    if (const auto* change = std::get_if<script::Change>(&event.action))
      text += writer.change(time, change->control, change->down);
    if (const auto* motion = std::get_if<script::Motion>(&event.action))
      text += writer.move(time, motion->to);
  }
  return text + writer.finish(time);
}

void check_round_trip(const std::string& saved) {
  const auto parsed = script::parse(saved);
  require_that(std::holds_alternative<script::Script>(parsed), "saved input is a script", saved);
  script::ScriptWriter writer;
  std::string again;
  Time time{};
  for (const auto& [line, action] : std::get<script::Script>(parsed)) {
    if (const auto* wait = std::get_if<script::Wait>(&action)) time += wait->span.time;
    if (const auto* move = std::get_if<script::Move>(&action)) again += writer.move(time, move->to);
    if (const auto* hold = std::get_if<script::Hold>(&action))
      again += writer.change(time, hold->controls.at(0), hold->down);
    if (const auto* scroll = std::get_if<script::Scroll>(&action))
      again += writer.change(time, scroll->wheel, true);
  }
  require_that(again + writer.finish(time) == saved, "saved input reads back the same", saved);
}

void fuzz_script(std::string_view input) {
  const double rate = std::array{0.01, 29.97, 60.0, 1000.0}[input.size() % 4];
  const std::optional<script::Schedule> schedule = check_script(input, rate);
  if (!schedule) return;
  // A short script can have millions, and the later ones show nothing new.
  const auto events =
      std::span(schedule->events).first(std::min<std::size_t>(schedule->events.size(), 100));
  check_events(events, rate);
  check_round_trip(saved_script_of(events, rate));
}

std::vector<std::string> script_seeds() {
  std::vector<std::string> seeds = good_steps;
  seeds.emplace_back(
      "\xef\xbb\xbf# Save\r\nkeys on\r\nhold shift\r\npress tab 3\r\nrelease shift\r\n"
      "type 'Hello, wörld' in 1s\r\nhide\r\ndouble-click 4 4\r\nshow\r\ncursor off\r\nat 1:30\r\n");
  return seeds;
}

}  // namespace

Fuzzer script_fuzzer() { return {"script", fuzz_script, script_seeds}; }

}  // namespace reel::test
