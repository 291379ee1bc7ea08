#include "encoder/recorder/profiles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"

namespace reel {
namespace {

void suggest_quality(Settings& settings, double quality) {
  if (!settings.quality && !settings.crf && !settings.bitrate && !settings.lossless) {
    settings.quality = quality;
  }
}

void aim_at_web(Settings& settings, const Container& container) {
  suggest_quality(settings, 65);
  const bool is_x264 = settings.codec.empty() && container.extension != "webm" && !settings.hdr &&
                       !settings.alpha && !settings.lossless &&
                       avcodec_find_encoder_by_name("libx264") != nullptr;
  if (is_x264 && settings.preset.empty() && settings.mode == Mode::offline)
    settings.preset = "slow";
}

void aim_at_editing(Settings& settings, const Container& /*container*/) {
  if (settings.codec.empty()) settings.codec = "prores";
  if (settings.audio_codec == AudioCodec::automatic) settings.audio_codec = AudioCodec::pcm;
}

void aim_at_archive(Settings& settings, const Container& /*container*/) {
  settings.lossless = true;
}

void aim_at_readme(Settings& settings, const Container& container) {
  if (container.extension == "webp") suggest_quality(settings, 60);
  settings.colours = settings.colours.value_or(96);
  settings.animation_fps = settings.animation_fps.value_or(30);
}

}  // namespace

Settings with_profile(Settings settings, const Container& container) {
  const auto aim = [&](const char* name, std::vector<std::string_view> extensions, auto fill_in) {
    if (std::ranges::count(extensions, container.extension) == 0) {
      refuse("the profile {} is not for {}; end the name in .{}", name, container.name,
             fmt::join(extensions, " or ."));
    }
    fill_in(settings, container);
  };
  switch (settings.profile) {
    case Profile::none: break;
    case Profile::web: aim("web", {"mp4", "webm", "mkv"}, aim_at_web); break;
    case Profile::editing: aim("editing", {"mov", "mkv"}, aim_at_editing); break;
    case Profile::archive: aim("archive", {"mkv"}, aim_at_archive); break;
    case Profile::readme: aim("readme", {"gif", "webp", "apng"}, aim_at_readme); break;
  }
  return settings;
}

}  // namespace reel
