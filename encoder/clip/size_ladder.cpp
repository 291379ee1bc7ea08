#include "encoder/clip/size_ladder.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace reel {
namespace {

constexpr double quality_per_level = 20;  // Six steps of CRF.
constexpr int shortest_side = 64;

int short_side_of(Size size) { return std::min(size.width, size.height); }

// Below 0, the scale of quality goes on as far as each encoder's own does.
double lowest_quality_for(const VideoSpec& video, bool is_video) {
  if (!is_video) return 0;
  return video.encoder->id == AV_CODEC_ID_H264 ? -30 : -10;
}

}  // namespace

SizeLadder::SizeLadder(const ClipPlan& plan, Size size)
    : best_(*plan.video),
      is_video_(plan.file.container->kind == Container::Kind::video),
      keeps_size_(plan.keeps_size),
      keeps_rate_(plan.keeps_rate || plan.is_poster),
      keeps_dither_(plan.keeps_dither),
      lowest_quality_(lowest_quality_for(best_, is_video_)) {
  best_.size = size;
  best_.quality = best_.quality.value_or(100);
}

double SizeLadder::level_of(double quality) const {
  return (*best_.quality - quality) / quality_per_level;
}

VideoSpec SizeLadder::at(double level) const {
  return is_video_ ? video_at(level) : images_at(level);
}

// Quality goes first. Once blocks would show, fewer pixels or frames buy it back.
VideoSpec SizeLadder::video_at(double level) const {
  constexpr std::array usual_sides{2160, 1440, 1080, 720, 540, 360, 270, 180, 120, shortest_side};
  constexpr double levels_per_halved_pixels = 0.7;
  constexpr double levels_per_halved_rate = 0.5;
  const double blocky = std::min(30.0, *best_.quality - 10);
  const int full_side = short_side_of(*best_.size);
  VideoSpec video = best_;
  for (int side = full_side; *best_.quality - quality_per_level * level < blocky;) {
    const auto next = std::ranges::find_if(usual_sides, [&](int one) { return one < 0.85 * side; });
    const int next_side = keeps_size_ || next == usual_sides.end() ? 0 : *next;
    double highest_rate = next_side >= 480 ? 80 : 40;
    if (next_side > 0 && next_side < 180) highest_rate = 20;
    if (next_side == 0 && *best_.quality - quality_per_level * level < -10) highest_rate = 10;
    if (!keeps_rate_ && video.rate.per_second() > highest_rate) {
      video.rate = video.rate.frames % 2 == 0
                       ? FrameRate(video.rate.frames / 2, video.rate.seconds)
                       : FrameRate(video.rate.frames, 2 * video.rate.seconds);
      video.keyframe_interval = std::max(1, video.keyframe_interval / 2);
      level -= levels_per_halved_rate;
    } else if (next_side > 0) {
      level -= levels_per_halved_pixels * 2 * std::log2(1.0 * side / next_side);
      side = next_side;
      video.size = scaled(*best_.size, 1.0 * side / full_side);
    } else {
      break;
    }
  }
  return with_lower_quality(video, std::max(level, 0.0));
}

// An animation's bytes follow its pixels and its frames closely, and flat colours ignore quality.
VideoSpec SizeLadder::images_at(double level) const {
  constexpr double smooth_enough = 25;  // Frames a second.
  const double of_quality = 1.2 * std::min(level, 1.25) + std::max(level - 1.25, 0.0) / 4;
  VideoSpec video =
      with_lower_quality(best_, keeps_size_ ? std::max(of_quality, level / 2) : of_quality);
  if (video.animation && level > 0 && !keeps_dither_) video.animation->dither = Dithering::none;
  const double rest = std::max(level - 0.75, 0.0);
  const double rate = best_.rate.per_second();
  double of_rate = std::min(rest, std::max(std::log2(rate / smooth_enough), 0.0));
  of_rate = keeps_rate_ ? 0 : of_rate + (rest - of_rate) * (keeps_size_ ? 0.6 : 0.25);
  const double tenths = std::max(10 * rate * std::exp2(-of_rate), 10.0);
  if (of_rate > 0 && tenths < 10 * rate) video.rate = {static_cast<int>(tenths), 10};
  return with_smaller_size(video, rest - of_rate);
}

VideoSpec SizeLadder::with_lower_quality(VideoSpec video, double levels) const {
  video.quality = std::max(*video.quality - quality_per_level * levels, lowest_quality_);
  return video;
}

VideoSpec SizeLadder::with_smaller_size(VideoSpec video, double levels) const {
  if (!keeps_size_) video.size = scaled(*video.size, std::exp2(-levels / 2));
  return video;
}

Size SizeLadder::scaled(Size size, double scale) const {
  scale = std::max(scale, 1.0 * shortest_side / short_side_of(size));
  if (scale >= 1) return size;
  const int unit = best_.format.layout.padded({1, 1}).width;
  const auto side = [&](int whole) {
    return unit * static_cast<int>(std::lround(scale * whole / unit));
  };
  // Only the long side is left to round, which keeps the aspect ratio closest.
  scale = 1.0 * side(short_side_of(size)) / short_side_of(size);
  return {side(size.width), side(size.height)};
}

}  // namespace reel
