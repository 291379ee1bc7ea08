#include "tools/reel/cli/render/render_writer.hpp"

#include "tools/reel/cli/render/cursor.hpp"
#include "tools/reel/cli/terminal.hpp"

namespace reel::cli {

Film::Film(const RenderRequest& request, const ShootingPlan& plan, Mixer& mixer)
    : request_(request),
      plan_(plan),
      mixer_(mixer),
      recorder_(Recorder::start(request.outputs[0], plan.settings).value()),
      sheet_(plan.taken, plan.settings.fps),
      shows_cursor_(request.cursor) {
  for (const std::string& output : std::span(request.outputs).subspan(1)) {
    (request.second ? recorder_.add_output(output, *request.second) : recorder_.add_output(output))
        .value();
  }
}

void Film::add_soundtrack() {
  soundtrack_.emplace(recorder_, mixer_, plan_.settings.fps, plan_.taken);
}

void Film::add(launch::FramePointer frame) {
  if (!started()) {
    began_ = launch::steady_now();
    picture_ = frame;
  }
  hold_until(frame->tick);
  if (is_whole() || frame->tick < next_tick_) return;
  picture_ = std::move(frame);
  ++log_.drawn;
  expose();
}

void Film::hold_until(std::int64_t tick) {
  while (started() && next_tick_ < tick && !is_whole()) expose();
}

bool Film::is_taken() const {
  return video_frame_ >= plan_.taken.first && video_frame_ < plan_.taken.end;
}

void Film::expose() {
  const int sub_frames = plan_.settings.motion_blur;
  if (next_tick_ % sub_frames == 0) begin_frame();
  const FrameView& view = picture_->view;
  if (is_shown()) recorder_.submit(view).value();
  if (is_shown() && is_taken() && !request_.report.empty()) {
    digest_.add(
        {static_cast<const std::byte*>(view.pixels), std::size_t{4} * view.width * view.height});
  }
  if (next_tick_ % sub_frames == sub_frames - 1) end_frame();
  if (++next_tick_ % sub_frames == 0) tell_progress(ExportState::running);
}

void Film::begin_frame() {
  const std::vector<script::Cue>& cues = plan_.cues;
  while (next_cue_ < cues.size() && cues[next_cue_].frame <= run_frame()) obey(cues[next_cue_++]);
  if (soundtrack_) soundtrack_->add_frame(is_shown());
  if (!is_shown()) return;

  const std::optional<script::Point> cursor = shows_cursor_ ? pointer_ : std::nullopt;
  if (std::exchange(cursor_, cursor) != cursor) {
    const int scale = plan_.settings.supersample;
    recorder_.set_overlay(cursor ? cursor_at(cursor->x / scale, cursor->y / scale) : Overlay{})
        .value();
  }
  if (!is_taken()) return;
  if (log_.size == Size{}) log_.size = video_size(plan_.settings, picture_->view);
  if (!request_.contact_sheet.empty()) sheet_.add(picture_->view, video_frame_);
}

void Film::end_frame() {
  if (!is_shown()) return;
  if (is_taken()) {
    if (picture_->tick < plan_.ticks_in(run_frame())) ++log_.repeated;
    if (cursor_) digest_.add_value(*cursor_);
    if (!request_.report.empty()) log_.frame_hashes.push_back(digest_.take());
  }
  ++video_frame_;
}

void Film::obey(const script::Cue& cue) {
  using namespace script;
  // Each picture is one shard's job. What is hidden at the very end is the last one's.
  const bool is_ours = video_frame_ >= plan_.taken.first;
  if (const auto* motion = std::get_if<Motion>(&cue.event)) {
    if (!motion->relative) {
      pointer_ = motion->to;
    } else if (pointer_) {
      pointer_ = {std::clamp(pointer_->x + motion->to.x, 0, farthest),
                  std::clamp(pointer_->y + motion->to.y, 0, farthest)};
    }
  } else if (const auto* show = std::get_if<Show>(&cue.event)) {
    hidden_ = !show->shown;
  } else if (const auto* cursor = std::get_if<ShowCursor>(&cue.event)) {
    shows_cursor_ = cursor->shown;
  } else if (const auto* marker = std::get_if<Marker>(&cue.event)) {
    recorder_.mark(marker->title).value();
  } else if (const auto* shot = std::get_if<script::Screenshot>(&cue.event); shot && is_ours) {
    write_image(picture_->view, shot->path, plan_.settings.overwrite || plan_.settings.shard)
        .value();
  } else if (const auto* step = std::get_if<Compare>(&cue.event); step && is_ours) {
    compare(*step, cue.line);
  }
}

void Film::compare(const script::Compare& step, int line) {
  CompareOptions options{.tolerance = step.tolerance, .allowed_pixels = step.allowed_pixels};
  const Result<Comparison> result = compare_image(picture_->view, step.reference, options);
  Check& check = log_.checks.emplace_back(Check{line, step.reference, {}, {}});
  if (result) check.result = result.value();
  if (!result) check.error = result.error().message;
  if (check.result.matches) return;

  std::string account = check.error;
  if (result) {
    options.difference =
        fmt::format("{}-difference.png", std::filesystem::path(step.reference).stem().string());
    options.overwrite = plan_.settings.overwrite;
    const bool drawn = compare_image(picture_->view, step.reference, options).ok();
    account =
        fmt::format("{} pixels differ from \"{}\", by up to {}{}", check.result.differing_pixels,
                    step.reference, check.result.largest_difference,
                    drawn ? "; see " + options.difference : "");
  }
  say(fmt::format("{}, line {}: {}", request_.script_file, line, account));
}

void Film::tell_progress(ExportState state) const {
  if (!plan_.end || !started()) return;
  const std::int64_t done = run_frame();
  const double spent = launch::in_seconds(launch::steady_now() - began_);
  const double left = spent * static_cast<double>(*plan_.end - done) /
                      static_cast<double>(std::max<std::int64_t>(done, 1));
  show_progress({state, done, *plan_.end, spent, left});
}

void Film::finish(ExportState state) {
  // A frame that is half exposed gets the rest of its time, and so its sound and its hash.
  if (recorder_.status() && next_tick_ % plan_.settings.motion_blur != 0)
    hold_until(plan_.ticks_in(run_frame() + 1));
  if (soundtrack_) log_.sound_hash = soundtrack_->finish();
  const Status stopped = recorder_.stop();
  tell_progress(stopped ? state : ExportState::failed);
  stopped.value();
  if (!request_.contact_sheet.empty())
    sheet_.write(request_.contact_sheet, plan_.settings.overwrite);
}

}  // namespace reel::cli
