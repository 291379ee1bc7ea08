#include <fmt/core.h>
#include <reel/reader.hpp>

#include <deque>

#include "tools/bench/machine.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/scene.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {
namespace {

int gpu_waits = 0;

// Counts the calls with which Reel could wait for the GPU.
Gl::Proc load_counting_waits(const char* name) {
  const auto wait = [](GLsync fence, GLbitfield flags, GLuint64 timeout) {
    gpu_waits += timeout > 0;
    return glClientWaitSync(fence, flags, timeout);
  };
  const auto finish = [] {
    ++gpu_waits;
    glFinish();
  };
  if (std::string_view(name) == "glClientWaitSync") return reinterpret_cast<Gl::Proc>(+wait);
  return std::string_view(name) == "glFinish" ? +finish : headless::Context::load(name);
}

// Each frame has its number, plus one, as its ID.
void draw_ids(const Canvas& ids, int frame) {
  const std::array<GLuint, 4> id{static_cast<GLuint>(frame) + 1};
  glBindFramebuffer(GL_FRAMEBUFFER, ids.framebuffer());
  glClearBufferuiv(GL_COLOR, 0, id.data());
  // A software renderer would else do this drawing within the first read.
  if (!has_hardware_renderer()) glFinish();
}

void check_id(std::uint32_t id, std::uint64_t frame) {
  if (id != frame + 1) throw std::runtime_error("a pick gave another frame's ID");
}

Figures pick_figures(const std::vector<double>& ms, double frames_late) {
  return {{"p50 us", 1000 * percentile(ms, 50)},
          {"p99 us", 1000 * percentile(ms, 99)},
          {"most frames late", frames_late}};
}

Figures pick_with_reel(const Canvas& ids, int frames) {
  auto reader = Reader::create(Gl::load(load_counting_waits).value()).value();
  const auto [width, height] = ids.size();
  const Source source{.framebuffer = ids.framebuffer(), .width = width, .height = height};
  std::deque<Pending<Pick>> picks;
  std::vector<double> ms;
  std::size_t late = 0;
  gpu_waits = 0;
  for (int frame = 0; frame < frames; ++frame) {
    draw_ids(ids, frame);
    const Stopwatch watch;
    // With no swap to hold it back, this loop could outrun a GPU by more than the reader's limit.
    if (picks.size() < 8) picks.push_back(reader.pick(source, {width / 2.0, height / 2.0}));
    for (; !picks.empty() && picks.front().ready(); picks.pop_front()) {
      check_id(picks.front().result()->id, picks.front().result()->frame);
    }
    reader.next_frame().value();
    ms.push_back(watch.ms());
    late = std::max(late, picks.size());
  }
  Figures figures = pick_figures(ms, static_cast<double>(late));
  figures.push_back({"fence waits", static_cast<double>(gpu_waits)});
  return figures;
}

Figures pick_with_read_pixels(const Canvas& ids, int frames) {
  std::vector<double> ms;
  for (int frame = 0; frame < frames; ++frame) {
    draw_ids(ids, frame);
    const Stopwatch watch;
    GLuint id = 0;
    glReadPixels(ids.size().width / 2, ids.size().height / 2, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                 &id);
    ms.push_back(watch.ms());
    check_id(id, frame);
  }
  return pick_figures(ms, 0);
}

}  // namespace

Report pick_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(3);
  const int frames = options.frames.value_or(200);
  const Canvas ids(options.size, GL_R32UI);
  Report report{
      .method = fmt::format("render-thread time for one pick a frame; medians of {} rounds of {} "
                            "frames. On a software renderer there is no GPU for a read to stall on",
                            rounds, frames),
      .rows = interleave({{"Reel", [&] { return pick_with_reel(ids, frames); }},
                          {"glReadPixels", [&] { return pick_with_read_pixels(ids, frames); }}},
                         rounds)};
  report.goals.push_back({"fence waits", report["Reel"]["fence waits"], Bound::at_most, 0});
  return report;
}

}  // namespace reel::bench
