// Exports a session that reel-game has saved: as a trailer, a GIF, images or a shard.
#include <GLFW/glfw3.h>
#include <CLI/CLI.hpp>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <reel/reel.hpp>

#include <atomic>
#include <bit>
#include <csignal>
#include <cstdio>

#include "app/window.hpp"
#include "draw/hud.hpp"
#include "draw/renderer.hpp"
#include "play/fixed_step_loop.hpp"
#include "play/session.hpp"
#include "sound/synth.hpp"

namespace game {
namespace {

struct Request {
  std::string session;
  std::string output;
  double start = 0;
  double seconds = 0;
  double speed = 1;
  bool plain = false;
  std::vector<std::string> settings;
};

std::atomic<bool> cancel_asked = false;

/// A film reel that turns with the game's time.
class Logo {
 public:
  reel::Overlay at(double seconds, int frame_height) {
    const int side = std::max(8, frame_height / 10);
    pixels_.resize(std::size_t(side) * side);
    for (int i = 0; i < side * side; ++i) {
      const glm::vec2 place = (glm::vec2(i % side, i / side) + 0.5F) / (0.5F * float(side)) - 1.0F;
      float inside = std::min(0.95F - glm::length(place), glm::length(place) - 0.1F);
      for (int hole = 0; hole < 5; ++hole) {
        const double angle = 2 * seconds + hole * glm::two_pi<double>() / 5;
        const glm::vec2 centre = 0.55F * glm::vec2(std::cos(angle), std::sin(angle));
        inside = std::min(inside, glm::distance(place, centre) - 0.23F);
      }
      const float cover = glm::clamp(inside * float(side) / 2 + 0.5F, 0.0F, 1.0F);
      pixels_[i] = {255, 255, 255, std::uint8_t(255 * cover)};
    }
    return {{pixels_.data(), side, side}, reel::Anchor::bottom_right, side / 3, 3 * side / 2, 0.7F};
  }

 private:
  std::vector<std::array<std::uint8_t, 4>> pixels_;
};

/// All that decides the picture, so that no shard of another game is skipped or joined.
std::string job_for(const Session& session, const Request& request) {
  std::uint64_t digest = session.seed;
  for (const Input& input : session.inputs) {
    digest = std::rotl(digest, 7) * 0x9E3779B97F4A7C15U +
             std::uint64_t{2} * std::bit_cast<std::uint32_t>(input.steer) + (input.boost ? 2 : 1);
  }
  return "session " + std::to_string(digest) + (request.plain ? ", plain" : "");
}

bool export_session(const Request& request) {
  const Session session = Session::load(request.session);
  reel::Settings settings{.shutter = 180};
  for (const std::string& assignment : request.settings) settings.set(assignment).value();
  settings.job += job_for(session, request);

  const Window window(320, 180, false);  // Only for its context: the exporter has its own target.
  glfwHideWindow(glfwGetCurrentContext());
  Renderer renderer;
  Hud hud;
  Logo logo;
  Synth synth;
  // The sound runs to the end of each frame, and the picture only until the shutter closes.
  FixedStepLoop seen(session.seed);
  FixedStepLoop heard(session.seed);
  const FixedStepLoop::Player player = [&](const State& state) { return session.input_for(state); };
  std::optional<reel::Exporter> exporter;

  const auto draw = [&](const reel::Moment& moment) {
    seen.advance_to(moment.time, player);
    const State state = seen.now();
    const Target target{moment.framebuffer, moment.width, moment.height};
    renderer.draw(state, target);
    if (request.plain) return;
    hud.draw(state, target);
    if (moment.sub_frame > 0) return;
    exporter->set_overlay(logo.at(moment.time, moment.height / settings.supersample)).value();
  };
  const auto sound = [&](const reel::SoundBlock& block) {
    const std::size_t count = block.samples.size() / 2;
    for (const Event& event : heard.advance_to(block.time + double(count) * block.step, player)) {
      synth.add(event);
    }
    synth.forget_before(block.time);
    for (std::size_t i = 0; i < count; ++i) {
      const Synth::Sample sample = synth.at(block.time + double(i) * block.step);
      block.samples[2 * i] = sample.x;
      block.samples[2 * i + 1] = sample.y;
    }
  };

  exporter =
      reel::Exporter::start(
          reel::Gl::load(glfwGetProcAddress).value(), request.output,
          {.draw = draw,
           .duration = request.seconds > 0 ? request.seconds : session.seconds() - request.start,
           .start = request.start,
           .speed = request.speed,
           .sound = sound,
           .progress = reel::show_progress},
          settings)
          .value();
  while (exporter->step().value()) {
    if (cancel_asked) exporter->cancel();
  }
  return exporter->progress().state != reel::ExportState::cancelled;
}

}  // namespace
}  // namespace game

int main(int argc, char** argv) try {
  game::Request request;
  CLI::App app("Exports a session that reel-game --save-session has saved.", "reel-trailer");
  app.add_option("session", request.session, "The saved session")->required();
  app.add_option("-o,--output", request.output, "Its extension chooses the format")->required();
  app.add_option("--start", request.start, "The game's time at which to begin")
      ->check(CLI::Range(0.0, 86400.0));
  app.add_option("--seconds", request.seconds, "Of the game's time; by default, all that is left")
      ->check(CLI::PositiveNumber);
  app.add_option("--speed", request.speed, "Below 1 is slow motion, and above it time-lapse");
  app.add_flag("--plain", request.plain, "Leave out the score and the logo");
  app.add_option("--set", request.settings, "A setting, such as motion-blur=8")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  CLI11_PARSE(app, argc, argv);

  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { game::cancel_asked = true; });
  return game::export_session(request) ? 0 : 130;
} catch (const std::exception& error) {
  std::fprintf(stderr, "reel-trailer: %s\n", error.what());
  return 1;
}
