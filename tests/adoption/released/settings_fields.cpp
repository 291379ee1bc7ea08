// Uses of the fields of Settings that compiled against 0.1.0, in which all were plain types.
#include <fmt/format.h>
#include <reel/settings.hpp>

#undef NDEBUG
#include <cassert>
#include <filesystem>
#include <sstream>

namespace {

int frames_of(reel::FrameRate rate) { return rate.frames; }
void toggle(bool* flag) { *flag = !*flag; }
void turn_on(bool& flag) { flag = true; }

int number_of(const reel::Settings& settings) {
  switch (settings.dither) {
    case reel::Dither::none: return static_cast<int>(settings.hardware);
    default: return -1;
  }
}

}  // namespace

int main() {
  reel::Settings settings{.fps = 60, .lossless = true, .title = "A title"};
  const reel::Settings ntsc{.fps = {30000, 1001}, .plays = 2};
  assert(reel::Settings{.fps = 29.97}.fps == ntsc.fps && settings.fps != ntsc.fps);
  assert(settings.fps == 60 && reel::FrameRate(60) == settings.fps);
  assert(settings.fps.per_second() == 60 && frames_of(ntsc.fps) == ntsc.fps.frames);
  settings.fps = 59.94;
  settings.fps = {25, 1};
  settings.fps = reel::FrameRate(24);
  settings.fps.frames *= 2;

  if (settings.lossless && !settings.alpha) toggle(&settings.alpha);
  turn_on(settings.overwrite);
  assert(settings.alpha == true && settings.overwrite != ntsc.overwrite);
  settings.plays = ntsc.plays + 1;
  settings.plays += 2;
  ++settings.plays;
  int* plays = &settings.plays;
  assert(*plays == 6 && settings.plays > ntsc.plays);

  settings.dither = reel::Dither::none;
  settings.hardware = reel::Hardware::nvenc;
  switch (settings.audio_codec) {
    case reel::AudioCodec::automatic: break;
    default: return 1;
  }
  assert(number_of(settings) == 2 && settings.hardware != ntsc.hardware);

  settings.title = std::filesystem::path("a");
  settings.title = std::string_view("b");
  settings.title += "c";
  const std::string title = settings.title + "d";
  assert(title == "bcd" && settings.title == "bc" && !settings.title.empty());

  assert(fmt::format("{} {:02} {} {}", settings.lossless, settings.plays, settings.title,
                     settings.fps.frames) == "true 06 bc 48");
  std::ostringstream text;
  text << settings.lossless << ntsc.plays << settings.title << std::to_string(settings.plays);
  assert(text.str() == "12bc6");
}
