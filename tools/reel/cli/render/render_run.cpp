#include "tools/reel/cli/render/render_run.hpp"

#include <strings.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "tools/reel/cli/render/report.hpp"
#include "tools/reel/cli/terminal.hpp"

namespace reel::cli {
namespace {

using namespace std::chrono_literals;
using launch::steady_now;

constexpr int pictures_differ = 1;

// A script must never type into the user's own desktop.
std::optional<Size> private_screen_for(const RenderRequest& request) {
  const auto is_set = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
  };
  const bool has_display = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
  if (request.headless || (has_display && request.script_file.empty())) return request.headless;
  return Size{1920, 1080};
}

bool can_hold_sound(const std::string& output) {
  const std::string extension = std::filesystem::path(output).extension();
  return std::ranges::none_of(
      std::array{".gif", ".webp", ".apng", ".png", ".jpg", ".jpeg", ".exr"},
      [&](const char* silent) { return strcasecmp(extension.c_str(), silent) == 0; });
}

bool wants_sound(const RenderRequest& request) {
  return request.sound && std::ranges::any_of(request.outputs, can_hold_sound);
}

}  // namespace

Shoot::Shoot(const RenderRequest& request, const ShootingPlan& plan)
    : request_(request),
      plan_(plan),
      patience_(request.frame_wait.value_or(usual_frame_wait)),
      launch_(request.command, {.rate = plan.tick_rate(),
                                .offline = true,
                                .readback = ipc::Readback::direct,
                                .seed = request.seed}),
      notes_(launch_.folder()),
      performer_(set_stage()),
      film_(request, plan, mixer_) {}

std::optional<Performer> Shoot::set_stage() {
  say_warnings();
  const std::optional<Size> screen = private_screen_for(request_);
  if (!screen) return std::nullopt;
  return Performer(plan_, launch_.open_display(*screen).connection());
}

int Shoot::run() {
  set_next_hold();
  launch_.start();
  const Time began = last_news_ = steady_now();
  std::optional<Cause> cause;
  try {
    while (!(cause = cause_to_end())) step();
    error_ = why_too_short(*cause);
  } catch (const std::runtime_error& failure) {
    cause = Cause::failure;
    error_ = failure.what();
  }
  finish(*cause);

  constexpr std::array names{"length", "program", "signal", "wait", "failure"};
  const launch::Program& program = launch_.program();
  Ending ending{names[static_cast<std::size_t>(*cause)], program.exit_status(),
                program.fatal_signal(), error_};
  const auto differs = [](const Film::Check& check) { return !check.result.matches; };
  if (std::ranges::any_of(film_.log().checks, differs)) ending.status = pictures_differ;
  if (!error_.empty()) ending.status = interrupt_ ? 128 + interrupt_->signal : recording_failed;
  if (!request_.report.empty())
    write_report(request_, report_of(request_, film_, steady_now() - began, ending));
  return ending.status;
}

// A frame's sound is sent before the next frame, and a hold after all the frames before it.
void Shoot::step() {
  std::vector<pollfd> descriptors;
  notes_->add_descriptors(descriptors);
  interrupt_ = launch_.wait(50ms, std::move(descriptors));

  const std::int64_t tick = pace().tick;
  std::vector<launch::FramePointer> frames = launch_.frames().receive();
  std::vector<launch::ReceivedNote> holds;
  for (launch::ReceivedNote& note : notes_->receive()) {
    // With no track to take it, sound must not pile up.
    if (film_.started() ? film_.has_soundtrack() : wants_sound(request_)) mixer_.take(note);
    opened_sound_ = opened_sound_ || note.kind == ipc::Note::Kind::sound;
    if (note.kind == ipc::Note::Kind::hold || note.kind == ipc::Note::Kind::idle)
      holds.push_back(std::move(note));
  }
  take_frames(std::move(frames));
  for (const launch::ReceivedNote& hold : holds) {
    take_frames(launch_.frames().receive());
    release(hold);
  }
  is_stalled_ = is_stalled_ || (holds.empty() && is_long_after_last_frame(tick));
}

bool Shoot::is_long_after_last_frame(std::int64_t tick) const {
  return static_cast<double>(tick - film_.next_tick()) / plan_.tick_rate().per_second() >
         launch::in_seconds(patience_);
}

void Shoot::take_frames(std::vector<launch::FramePointer> frames) {
  for (launch::FramePointer& frame : frames) {
    if (film_.is_whole()) return;
    is_stalled_ = is_stalled_ || is_long_after_last_frame(frame->tick);
    if (is_stalled_) return;
    if (!film_.started() && wants_sound(request_) && (opened_sound_ || pace().may_play_sound))
      film_.add_soundtrack();
    film_.add(std::move(frame));
    last_news_ = steady_now();
  }
}

void Shoot::release(const launch::ReceivedNote& hold) {
  is_stalled_ = is_stalled_ || is_long_after_last_frame(hold.tick);
  if (is_stalled_) return;
  held_tick_ = hold.tick;
  // With no end in sight, a program that waits for input would wait for ever.
  if (hold.kind == ipc::Note::Kind::idle && plan_.end) {
    film_.hold_until(hold.tick);
    last_news_ = steady_now();
  }
  if (is_complete()) return;
  if (performer_ && film_.started()) performer_->perform_until(hold.tick, film_.window_size());
  set_next_hold();
  notes_->answer(hold.sender);
}

// The last frame's sound is whole only at its end, so the program is held there too.
void Shoot::set_next_hold() {
  const std::int64_t end = plan_.end ? plan_.ticks_in(*plan_.end) : INT64_MAX;
  const std::int64_t input = performer_ ? performer_->next_tick().value_or(end) : end;
  pace().next_hold = held_tick_ < end ? std::min(input, end) : INT64_MAX;
}

bool Shoot::is_complete() const {
  return film_.is_whole() && held_tick_ >= plan_.ticks_in(*plan_.end);
}

std::optional<Shoot::Cause> Shoot::cause_to_end() {
  if (is_complete()) return Cause::length;
  if (interrupt_) return Cause::signal;
  const ipc::SharedState& shared_state = launch_.frames().shared_state();
  if (shared_state.failed)
    launch::give_up("cannot read the program's frames: {:.511}", shared_state.failure.data());
  if (is_stalled_) return Cause::no_frames;
  if (program_is_over()) return Cause::program;
  if (steady_now() - last_news_ > patience_) return Cause::no_frames;
  return std::nullopt;
}

// A launcher may end before the game that it has started draws. A helper may never end.
bool Shoot::program_is_over() {
  if (!launch_.program().exit_status() || launch_.frames().has_senders()) return false;
  const bool has_waited = film_.started() && steady_now() - last_news_ > 3s;
  if (!has_waited && !launch_.program().processes().empty()) return false;
  take_frames(launch_.frames().receive());
  return !launch_.frames().has_senders();
}

// As one does that ends by choosing Quit.
bool Shoot::script_has_ended_program() const {
  const auto is_left_undone = [&](const script::Cue& cue) {
    const auto* change = std::get_if<script::Change>(&cue.event);
    const bool is_picture = std::holds_alternative<script::Screenshot>(cue.event) ||
                            std::holds_alternative<script::Compare>(cue.event);
    return is_picture ? plan_.ticks_in(cue.frame) >= film_.next_tick()
                      : change != nullptr && change->down && plan_.ticks_in(cue.frame) > held_tick_;
  };
  const auto is_press = [](const script::Cue& cue) {
    return std::holds_alternative<script::Change>(cue.event);
  };
  constexpr double seconds_to_spare = 2;
  const auto ticks_left =
      static_cast<double>(plan_.ticks_in(plan_.end.value_or(0)) - film_.next_tick());
  return plan_.ends_with_script &&
         ticks_left <= seconds_to_spare * plan_.tick_rate().per_second() &&
         std::ranges::any_of(plan_.cues, is_press) &&
         std::ranges::none_of(plan_.cues, is_left_undone);
}

std::string Shoot::why_too_short(Cause cause) {
  const launch::Program& program = launch_.program();
  const bool ended_well = cause == Cause::program && program.exit_status() == 0;
  // Its last picture stays for as long as it slept before it ended.
  if (ended_well) film_.hold_until(pace().tick);
  const bool is_open_ended = film_.started() && (!plan_.end || script_has_ended_program());
  if (film_.is_whole() || (ended_well && is_open_ended)) return "";
  if (cause == Cause::signal)
    return film_.started() && !plan_.end ? "" : "rendering was interrupted";

  const std::optional<int> signal = program.fatal_signal();
  const std::string what =
      cause == Cause::no_frames
          ? fmt::format("drew nothing for {:g} s (see --wait)", launch::in_seconds(patience_))
      : signal ? fmt::format("was ended by signal {} ({})", *signal, strsignal(*signal))
               : fmt::format("exited with status {}", *program.exit_status());
  if (!film_.started() && signal)
    return fmt::format("no frame was rendered, and the program {}", what);
  if (!film_.started())
    return fmt::format("no frame was rendered, and the program {}: {}", what,
                       launch_.why_no_frames());
  return fmt::format("the program {} after {}{} frames", what,
                     film_.next_tick() / plan_.settings.motion_blur,
                     plan_.end ? fmt::format(" of {}", *plan_.end) : "") +
         (cause == Cause::no_frames && !plan_.end ? "; if it waits for input, give -t or a script"
                                                  : "");
}

// The program can take its time to end while the files are finished.
void Shoot::finish(Cause cause) {
  pace().is_over = true;
  const bool has_had_signal = interrupt_ && interrupt_->from_terminal;
  if (!has_had_signal) launch_.program().send(SIGTERM);
  launch_.frames().close();
  notes_.reset();
  try {
    film_.finish(error_.empty()           ? ExportState::finished
                 : cause == Cause::signal ? ExportState::cancelled
                                          : ExportState::failed);
  } catch (const std::runtime_error& failure) {
    if (error_.empty()) error_ = failure.what();
  }
  const std::uint64_t frames = film_.recorder().stats().encoded;
  if (error_.empty() && frames == 0) error_ = "the program ended before the video's first frame";
  if (error_.empty()) remark();
  if (!error_.empty()) say(error_ + (frames > 0 ? "; the frames so far are kept" : ""));
  launch_.program().see_out(!has_had_signal);
}

void Shoot::remark() const {
  if (wants_sound(request_) && !film_.log().sound_hash) {
    say(opened_sound_
            ? "the video has no sound: the program loaded SDL or OpenAL only after its first frame"
            : "the video has no sound: Reel renders only what is played through SDL or OpenAL");
  } else if (wants_sound(request_) && !opened_sound_) {
    say("the video has no sound: the program opened no device through SDL or OpenAL");
  }
  if (launch_.frames().shared_state().pace.met_restless_thread)
    say("one of the program's threads never rests, so another run may give other frames");
}

}  // namespace reel::cli
