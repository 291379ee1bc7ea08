#include "tools/reel/cli/record/input_saver.hpp"

#include <algorithm>
#include <cstring>

namespace reel::cli {

using Kind = ipc::Note::Kind;

InputSaver::InputSaver(std::string path, const std::filesystem::path& run_folder,
                       launch::XConnection display)
    : path_(std::move(path)), notes_(run_folder), keymap_(std::move(display)) {}

void InputSaver::note_frame(Time drawn) {
  if (origin_) return;
  origin_ = drawn;
  file_.open(path_);
  file_ << "# Play this with: reel render --input\n";
}

// X11 repeats a held key as a release and a press with the same time.
void InputSaver::serve() {
  for (const ipc::Note& note : notes_.receive()) {
    const bool is_key = note.kind == Kind::key;
    const std::optional<ipc::Note> release = std::exchange(release_, std::nullopt);
    if (release && is_key && note.input.down && note.input.code == release->input.code &&
        note.input.server_time == release->input.server_time) {
      continue;
    }
    if (release) write(*release);
    if (is_key && !note.input.down) {
      release_ = note;
    } else {
      write(note);
    }
  }
  file_.flush();
}

void InputSaver::write(const ipc::Note& note) {
  if (!origin_) return;
  using script::Control;
  const Time time =
      std::clamp(note.time, *origin_, launch::steady_now() + std::chrono::hours(1)) - *origin_;
  const ipc::Note::Input& input = note.input;
  if (note.kind == Kind::motion || note.kind == Kind::button)
    file_ << transcript_.move(time, {input.x, input.y});
  if (note.kind == Kind::button)
    file_ << transcript_.change(time, {Control::Kind::button, input.code}, input.down);
  if (note.kind == Kind::key)
    file_ << transcript_.change(time, {Control::Kind::key, keymap_.keysym_of(input.code)},
                                input.down);
}

Status InputSaver::finish() {
  if (!origin_) return {};
  serve();
  if (release_) write(*release_);
  file_ << transcript_.finish(launch::steady_now() - *origin_) << std::flush;
  if (file_) return {};
  return Error{ErrorCode::io, fmt::format("cannot write \"{}\": {}", path_, std::strerror(errno))};
}

}  // namespace reel::cli
