#include "tools/reel/cli/record/record_run.hpp"

#include <csignal>
#include <cstring>

#include "tools/reel/cli/terminal.hpp"

namespace reel::cli {
namespace {

using namespace std::chrono_literals;
using launch::steady_now;

constexpr Time longest_step = 50ms;

ipc::PreloadConfig config_for(const RecordRequest& request) {
  const Settings& settings = request.settings;
  // A frame that is to be supersampled must come at its full size.
  const std::optional<Size> canvas = settings.supersample > 1 ? std::nullopt : settings.size;
  return {settings.fps, settings.mode == Mode::offline, canvas, request.readback,
          !request.input_script.empty()};
}

}  // namespace

Session::Session(const RecordRequest& request)
    : request_(request),
      launch_(request.command, config_for(request)),
      take_(request),
      control_(launch_.folder(), request, take_, launch_.frames()) {
  if (request.settings.mode == Mode::realtime && (request.sound || request.microphone))
    listen_to_sound();
}

void Session::listen_to_sound() {
  try {
    sound_.emplace(take_.recorder());
    if (request_.sound) sound_->follow(launch_.environment());
    if (request_.microphone) sound_->add_microphone(*request_.microphone);
  } catch (const std::runtime_error& failure) {
    if (request_.microphone) throw;
    sound_.reset();
    // A format with no sound, and a machine with no screen and no sound, surprise nobody.
    if (request_.headless || dynamic_cast<const Failure*>(&failure) != nullptr) return;
    say(fmt::format("the video will have no sound: {}", failure.what()));
  }
}

int Session::run() {
  const launch::VirtualDisplay* display =
      request_.headless ? &launch_.open_display(*request_.headless) : nullptr;
  const auto connect = [own = display != nullptr ? display->connection() : nullptr] {
    return own ? own : launch::connect_to_display();
  };
  if (!request_.input_script.empty())
    input_.emplace(request_.input_script, launch_.folder(), connect());
  // The X server does not keep the alpha that the program drew.
  if (!request_.settings.alpha) launch_.frames().fetch_from(connect);
  launch_.start();
  started_at_ = steady_now();
  std::optional<Cause> cause;
  while (!(cause = cause_to_end())) step();

  // The clock stops first. The program can then take its time to end while the file is finished.
  take_.hold(Take::Hold::ending, true);
  const bool plays_on = cause == Cause::failure && !request_.length && !request_.headless;
  const bool is_ended = cause != Cause::program && !plays_on;
  if (is_ended) ask_program_to_end(*cause);
  finish(*cause);
  if (plays_on) let_program_play();
  if (is_ended || interrupt_)
    launch_.program().see_out(!interrupt_ || interrupt_->signal == SIGTERM);

  Ending ending = ending_for(*cause);
  const Summary summary(take_, launch_.frames().shared_state());
  StatusLine::finish(summary, request_.outputs);
  if (!request_.report.empty()) write_report(request_, report_of(request_, summary, ending));
  return ending.status;
}

void Session::step() {
  std::vector<pollfd> descriptors;
  control_.add_descriptors(descriptors);
  if (sound_) sound_->add_descriptors(descriptors);
  if (input_) input_->add_descriptors(descriptors);
  interrupt_ = launch_.wait(std::min(longest_step, take_.time_left().value_or(longest_step)),
                            std::move(descriptors));

  for (launch::FramePointer& frame : launch_.frames().receive()) {
    take_.hold(Take::Hold::between_programs, false);
    if (input_) input_->note_frame(frame->time);
    take_.add(std::move(frame));
  }
  if (input_) input_->serve();
  try {
    if (sound_) sound_->serve();
  } catch (const std::runtime_error& failure) {
    say(failure.what());
  }
  control_.serve();
  if (status_line_.is_due()) status_line_.show(Summary(take_, launch_.frames().shared_state()));
}

std::optional<Session::Cause> Session::cause_to_end() {
  if (interrupt_) return Cause::signal;
  if (take_.time_left().value_or(longest_step) <= Time{}) return Cause::time_limit;
  if (control_.stop_was_asked()) return Cause::control;
  if (program_is_over()) return Cause::program;
  if (has_failed()) return Cause::failure;
  if (take_.started()) return std::nullopt;

  // The first frame may be on its way, so the wait begins anew at the first swap.
  if (!first_swap_at_ && launch_.frames().shared_state().swaps > 0) first_swap_at_ = steady_now();
  const Time waited = steady_now() - first_swap_at_.value_or(started_at_);
  const bool unattended = request_.length || request_.headless || request_.frame_wait;
  if (waited < request_.frame_wait.value_or(usual_frame_wait)) return std::nullopt;
  if (unattended) return Cause::no_frames;
  if (!std::exchange(warned_of_no_frames_, true))
    say("no frame so far: " + launch_.why_no_frames());
  return std::nullopt;
}

// A launcher may end before the game that it has started draws. A helper may never end.
bool Session::program_is_over() {
  if (!launch_.program().exit_status() || launch_.frames().has_senders()) {
    idle_since_.reset();
    return false;
  }
  if (!idle_since_) idle_since_ = steady_now();
  take_.hold(Take::Hold::between_programs, true);
  const Time patience = take_.started() ? 3s : request_.frame_wait.value_or(usual_frame_wait);
  return launch_.program().processes().empty() || steady_now() - *idle_since_ > patience;
}

bool Session::has_failed() const {
  return !take_.recorder().status() || launch_.frames().shared_state().failed;
}

void Session::ask_program_to_end(Cause cause) {
  if (cause != Cause::signal) return launch_.program().send(SIGTERM);
  if (!interrupt_->from_terminal) launch_.program().send(interrupt_->signal);
}

void Session::finish(Cause cause) {
  launch_.frames().close();
  sound_.reset();
  const ipc::SharedState& shared_state = launch_.frames().shared_state();
  const bool logged = !take_.recorder().status();
  const Status saved = input_ ? input_->finish() : Status();
  Status outcome = take_.finish();
  if (outcome) outcome = saved;
  if (shared_state.failed) {
    outcome = Error{ErrorCode::gl, fmt::format("cannot read the program's frames: {:.511}",
                                               shared_state.failure.data())};
  } else if (outcome && take_.recorder().stats().encoded == 0) {
    const std::string waited = cause == Cause::no_frames
                                   ? fmt::format(" in {:.0f} s (see --wait)",
                                                 launch::in_seconds(steady_now() - started_at_))
                                   : "";
    outcome = Error{ErrorCode::wrong_state, fmt::format("no frame was recorded{}: {}", waited,
                                                        take_.started() ? "the recording was paused"
                                                                        : launch_.why_no_frames())};
  }
  if (!outcome) error_ = outcome.error().message;
  if (!outcome && !logged) say(error_);
  control_.close(outcome);
}

void Session::let_program_play() {
  say("the recording has ended; the program plays on");
  while (!interrupt_ && !launch_.program().exit_status()) interrupt_ = launch_.wait(1s);
  if (interrupt_) ask_program_to_end(Cause::signal);
}

Ending Session::ending_for(Cause cause) {
  constexpr std::array names{"program", "time", "ctl", "signal", "wait", "failure"};
  const launch::Program& program = launch_.program();
  Ending ending{names[static_cast<std::size_t>(cause)], program.exit_status(),
                program.fatal_signal(), error_};
  const bool ended_itself = cause == Cause::program;
  if (ended_itself || cause == Cause::signal)
    ending.status = program.exit_status().value_or(recording_failed);
  // A program that fails before it draws has the better account of why.
  const bool failed_first = ended_itself && ending.status != 0 && !take_.started();
  if (!error_.empty() && !failed_first) ending.status = recording_failed;
  if (ended_itself && program.fatal_signal()) {
    say(fmt::format("the program was ended by signal {} ({})", *program.fatal_signal(),
                    strsignal(*program.fatal_signal())));
  } else if (failed_first) {
    say(fmt::format("the program exited with status {}", ending.status));
  }
  return ending;
}

}  // namespace reel::cli
