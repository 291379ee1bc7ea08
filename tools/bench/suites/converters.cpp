#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "tools/bench/measure.hpp"
#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {
namespace {

// The GPU's time between two points in the command stream.
class GpuSpan {
 public:
  GpuSpan() { glQueryCounter(start_, GL_TIMESTAMP); }
  void end() const { glQueryCounter(end_, GL_TIMESTAMP); }
  double ms() const { return static_cast<double>(time_of(end_) - time_of(start_)) * 1e-6; }

 private:
  static GLint64 time_of(GLuint query) {
    GLint64 ns = 0;
    glGetQueryObjecti64v(query, GL_QUERY_RESULT, &ns);
    return ns;
  }

  GlName<glGenQueries, glDeleteQueries> start_;
  GlName<glGenQueries, glDeleteQueries> end_;
};

Figures converter_throughput(const RecordingSpec& job, const SourceClip& clip, int frames) {
  release_free_memory();  // Or a run would gain from the pages that the last one touched.
  PeerRecording recording(reel_cpp, job);
  const Stopwatch watch;
  for (int frame = 0; frame < frames; ++frame) recording.record(clip[frame]);
  recording.finish();
  const double seconds = watch.seconds();
  recording.check();
  const auto bytes = static_cast<double>(recording.final_stats()->bytes_read_back);
  return {{"offline fps", frames / seconds},
          {"bytes a pixel", bytes / frames / job.size.width / job.size.height}};
}

// Paced, as a call that goes flat out mostly measures back pressure. Still offline, so that every
// call reads a frame.
Figures converter_call_cost(const RecordingSpec& job, const SourceClip& clip, int frames) {
  PeerRecording recording(reel_cpp, job);
  const bool has_timer = has_gl_extension("GL_ARB_timer_query");  // It is not part of GL 3.2.
  std::deque<GpuSpan> spans;
  const CallTimes calls = play_paced(30, frames, [&](int frame) {
    if (has_timer) spans.emplace_back();
    const double ms = recording.record(clip[frame]);
    if (has_timer) spans.back().end();
    return ms;
  });
  recording.finish();
  recording.check();
  const Figure call_ms{"call ms", percentile(calls.steady_ms, 50)};
  if (!has_timer) return {call_ms};
  std::vector<double> gpu_ms(frames);
  std::transform(spans.end() - frames, spans.end(), gpu_ms.begin(),
                 [](const GpuSpan& span) { return span.ms(); });
  return {call_ms, {"GPU ms", percentile(gpu_ms, 50)}};
}

}  // namespace

Report converters_suite(const SuiteOptions& options) {
  // Many short rounds, as the goal is finer than a shared machine's drift from second to second.
  const int rounds = options.rounds.value_or(11);
  const bool hardware = has_hardware_renderer();
  const int gpu_every = hardware ? 1 : 6;  // Shaders in software would take most of the time.
  const int frames = options.frames_for_size(32);
  const int paced_frames = options.frames.value_or(hardware ? 40 : 10);
  const SourceClip clip(options.size, options.content);
  const auto even_third = [](int side) { return side / 6 * 2; };
  const std::string third =
      fmt::format("size={}x{}", even_third(options.size.width), even_third(options.size.height));
  Report report{.method = fmt::format(
                    "medians of {} rounds of {} frames{}, and of {} calls at 30 fps; scaled "
                    "is {}; bytes are those read back for a pixel of the source",
                    rounds, frames, hardware ? "" : " (fewer rounds for gpu)", paced_frames,
                    third)};

  for (const std::string variant : {"", ", scaled"}) {
    std::vector<Contender> contenders;
    for (const std::string converter : {"cpu", "auto", "gpu"}) {
      RecordingSpec job{.size = options.size, .reel_settings = {"convert=" + converter}};
      if (!variant.empty()) job.reel_settings.push_back(third);
      // Measured once and first, which also warms up the driver's shader cache.
      const Figures call_cost = converter_call_cost(job, clip, paced_frames);
      contenders.push_back({converter + variant,
                            [&, job, call_cost] {
                              Figures figures = converter_throughput(job, clip, frames);
                              figures.insert(figures.end(), call_cost.begin(), call_cost.end());
                              return figures;
                            },
                            converter == "gpu" ? gpu_every : 1});
    }
    std::ranges::move(interleave(contenders, rounds), std::back_inserter(report.rows));
    const auto fps = [&](const char* name) { return report[name + variant]["offline fps"]; };
    report.goals.push_back({"fps, auto / the faster" + variant,
                            fps("auto") / std::max(fps("cpu"), fps("gpu")), Bound::at_least, 0.95});
  }
  report.goals.push_back(
      {"bytes a pixel, gpu", report["gpu"]["bytes a pixel"], Bound::at_most, 1.5});
  return report;
}

}  // namespace reel::bench
