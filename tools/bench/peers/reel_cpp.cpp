#include <fmt/core.h>

#include <reel/reel.hpp>

#include "tools/bench/peers/peer.hpp"

namespace reel::bench {
namespace {

class ReelCpp : public Peer {
 public:
  void finish() override { recorder_.stop().value(); }
  std::optional<Stats> stats() const override { return recorder_.stats(); }

 protected:
  ReelCpp(const RecordingSpec& job, Result<Recorder> started)
      : size_(job.size), recorder_(std::move(started).value()) {}

  Size size_;
  Recorder recorder_;
};

class ReelFromGl final : public ReelCpp {
 public:
  explicit ReelFromGl(const RecordingSpec& job)
      : ReelCpp(job, Recorder::start(job.gl ? *job.gl : Gl::load(headless::Context::load).value(),
                                     job.path, typed_settings_for(job))) {}

  void record(const SourceFrame& input) override {
    const Source source{.framebuffer = input.framebuffer,
                        .width = size_.width,
                        .height = size_.height,
                        .time = input.time};
    recorder_.capture(source).value();
  }
};

class ReelFromMemory final : public ReelCpp {
 public:
  explicit ReelFromMemory(const RecordingSpec& job)
      : ReelCpp(job, Recorder::start(job.path, typed_settings_for(job))) {}

  void record(const SourceFrame& input) override {
    const FrameView frame{.pixels = input.rgba->data(),
                          .width = size_.width,
                          .height = size_.height,
                          .rows = RowOrder::bottom_up};
    recorder_.submit(frame).value();
  }
};

}  // namespace

std::vector<std::string> reel_settings_for(const RecordingSpec& job) {
  std::vector<std::string> settings{fmt::format("keyframe-interval={}", keyframe_seconds),
                                    fmt::format("fps={}", job.fps),
                                    job.mode == Mode::offline ? "mode=offline" : "mode=realtime"};
  if (!job.ffmpeg_output) {
    settings.insert(settings.end(),
                    {fmt::format("codec={}", x264_codec), fmt::format("preset={}", x264_preset),
                     fmt::format("crf={}", x264_crf)});
  }
  settings.insert(settings.end(), job.reel_settings.begin(), job.reel_settings.end());
  return settings;
}

Settings typed_settings_for(const RecordingSpec& job) {
  Settings settings;
  for (const std::string& assignment : reel_settings_for(job)) settings.set(assignment).value();
  return settings;
}

const PeerKind reel_cpp{"Reel, C++", start_peer<ReelFromGl>};
const PeerKind reel_memory{"Reel, from memory", start_peer<ReelFromMemory>};

}  // namespace reel::bench
