#include "tools/reel/cli/render/render_plan.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <reel/export.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>

#include "tools/reel/cli/render/digest.hpp"
#include "tools/reel/launch/basics.hpp"

namespace reel::cli {
namespace {

using launch::give_up;
using script::Cue;

constexpr std::int64_t no_end = FrameRange{}.end;

template <class T>
T unless_mistaken(std::variant<T, script::Mistake> result, const std::string& file) {
  const auto* mistake = std::get_if<script::Mistake>(&result);
  if (mistake == nullptr) return std::get<T>(std::move(result));
  if (mistake->line == 0) give_up("{}: {}", file, mistake->message);
  give_up("{}, line {}: {}", file, mistake->line, mistake->message);
}

// It may be a pipe, so one byte past the limit is what shows that it is too long.
script::Schedule read_script(const std::string& file, FrameRate rate) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(script::longest_script + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad())
    give_up("cannot read \"{}\": {}", file, std::generic_category().message(errno));
  text.resize(stream.gcount());
  const script::Script steps = unless_mistaken(script::parse(text), file);
  return unless_mistaken(script::schedule(steps, rate.per_second()), file);
}

bool names_a_picture(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  return std::ranges::any_of(std::array{".png", ".jpg", ".jpeg", ".webp"}, [&](const char* known) {
    return strcasecmp(extension.c_str(), known) == 0;
  });
}

void check_picture_name(const std::string& path) {
  if (!names_a_picture(path)) give_up("\"{}\" must end in .png, .jpg or .webp", path);
}

/// Gives the screenshots' paths.
std::vector<std::string> check_pictures(const std::vector<Cue>& cues,
                                        const RenderRequest& request) {
  std::set<std::string> written;
  for (const Cue& cue : cues) {
    try {
      if (const auto* screenshot = std::get_if<script::Screenshot>(&cue.event)) {
        check_picture_name(screenshot->path);
        // Another shard may have written it.
        check_writable(screenshot->path, request.settings.overwrite || request.settings.shard);
        if (!written.insert(screenshot->path).second)
          give_up("an earlier screenshot is \"{}\" too", screenshot->path);
      }
      const auto* compare = std::get_if<script::Compare>(&cue.event);
      if (compare != nullptr &&
          strcasecmp(std::filesystem::path(compare->reference).extension().c_str(), ".png") != 0)
        give_up("\"{}\" must be a .png, which keeps every pixel", compare->reference);
      if (compare != nullptr && !written.contains(compare->reference) &&
          !std::filesystem::is_regular_file(compare->reference)) {
        give_up("there is no picture \"{}\"; make it with a screenshot step", compare->reference);
      }
    } catch (const std::runtime_error& failure) {
      give_up("{}, line {}: {}", request.script_file, cue.line, failure.what());
    }
  }
  return {written.begin(), written.end()};
}

/// The stretches of the run that are in the video.
std::vector<FrameRange> shown_stretches(const std::vector<Cue>& cues, std::int64_t skipped) {
  std::vector<FrameRange> stretches{{skipped, INT64_MAX}};
  for (const Cue& cue : cues) {
    const auto* show = std::get_if<script::Show>(&cue.event);
    if (show == nullptr || show->shown == (stretches.back().end == INT64_MAX)) continue;
    const std::int64_t frame = std::max(cue.frame, skipped);
    if (show->shown) {
      stretches.push_back({frame, INT64_MAX});
    } else {
      stretches.back().end = frame;
    }
  }
  return stretches;
}

std::int64_t shown_before(std::int64_t frame, const std::vector<FrameRange>& stretches) {
  std::int64_t count = 0;
  for (const auto [first, end] : stretches) count += std::clamp(frame, first, end) - first;
  return count;
}

std::int64_t run_needed_for(std::int64_t frames, const std::vector<FrameRange>& stretches) {
  for (const auto [first, end] : stretches) {
    if (frames <= end - first) return first + frames;
    frames -= end - first;
  }
  give_up("the script ends hidden, so the video would lack {} frames; add a show step", frames);
}

std::int64_t frames_in(Time time, FrameRate rate) {
  return std::llround(launch::in_seconds(time) * rate.per_second());
}

// Shards must agree on all this too.
std::string job_of(const RenderRequest& request, const std::vector<Cue>& cues) {
  Digest input;
  for (const Cue& cue : cues) {
    input.add_value(cue.frame);
    input.add_value(cue.event.index());
    if (const auto* change = std::get_if<script::Change>(&cue.event)) {
      input.add_value(change->control);
      input.add_value(change->down);
    } else if (const auto* motion = std::get_if<script::Motion>(&cue.event)) {
      input.add_value(motion->to);
      input.add_value(motion->relative);
    } else if (const auto* show = std::get_if<script::Show>(&cue.event)) {
      input.add_value(show->shown);
    } else if (const auto* cursor = std::get_if<script::ShowCursor>(&cue.event)) {
      input.add_value(cursor->shown);
    } else if (const auto* marker = std::get_if<script::Marker>(&cue.event)) {
      input.add(std::as_bytes(std::span(marker->title)));
    }
  }
  Digest arguments;
  for (const std::string& word : std::span(request.command).subspan(1))
    arguments.add(std::as_bytes(std::span(word.c_str(), word.size() + 1)));
  return fmt::format("\nprogram={}\narguments={}\nseed={}\nskip={}\ninput={}\ncursor={}\nsound={}",
                     std::filesystem::path(request.command[0]).filename().string(),
                     arguments.take(), request.seed, launch::in_seconds(request.skip), input.take(),
                     request.cursor, request.sound);
}

}  // namespace

ShootingPlan::ShootingPlan(const RenderRequest& request)
    : settings(request.settings), skipped(frames_in(request.skip, settings.fps)) {
  script::Schedule schedule;
  if (!request.script_file.empty()) schedule = read_script(request.script_file, settings.fps);
  cues = std::move(schedule.cues);
  std::vector<std::string> pictures = check_pictures(cues, request);
  if (settings.shard) pictures.clear();
  if (!request.contact_sheet.empty()) check_picture_name(request.contact_sheet);
  pictures.push_back(request.contact_sheet);
  check_run(request, pictures);
  if (std::int64_t{settings.fps.frames} * settings.motion_blur > INT32_MAX)
    give_up("that frame rate is too fine a fraction for motion blur");

  const std::vector<FrameRange> stretches = shown_stretches(cues, skipped);
  FrameRange range = settings.frame_range.value_or(FrameRange{});
  std::optional<std::int64_t> length = request.frames;
  if (request.length) length = std::max<std::int64_t>(1, frames_in(*request.length, settings.fps));
  ends_with_script = !length && range.end == no_end && !request.script_file.empty();
  if (ends_with_script) length = shown_before(schedule.frames, stretches);
  if (length == 0) give_up("the script shows no frame; make it longer, or give -t");
  if (length >= no_end) give_up("a video of {} frames is too long", *length);
  range.end = std::min(range.end, length.value_or(no_end));
  if (range.first >= range.end)
    give_up("frame-range starts at {}, but the video has only {} frames", range.first, range.end);
  if (settings.shard && range.end == no_end)
    give_up("a shard needs the length of the whole; give -t, --frames or a script");

  settings.mode = Mode::offline;
  if (range != FrameRange{}) settings.frame_range = range;
  settings.job += job_of(request, cues);
  taken = frames_kept(settings).value();
  if (taken.end == no_end) return;
  end = ends_with_script && taken.end == range.end ? schedule.frames
                                                   : run_needed_for(taken.end, stretches);

  const auto unreached = std::ranges::find_if(cues, [&](const Cue& cue) {
    return cue.frame >= *end && (std::holds_alternative<script::Screenshot>(cue.event) ||
                                 std::holds_alternative<script::Compare>(cue.event));
  });
  if (unreached != cues.end() && length && !request.settings.frame_range && !settings.shard) {
    give_up(
        "{}, line {}: the video ends before this step; make it longer, or leave out -t and "
        "--frames",
        request.script_file, unreached->line);
  }
}

}  // namespace reel::cli
