/// @file
/// Dear ImGui controls that trim the replay buffer into a clip.
///
/// The trimmer is a part of reel::ImGuiPanel. You can also draw it in a window of your own.
#pragma once

#ifndef IMGUI_VERSION
#include <imgui.h>
#endif
#include <reel/deck.hpp>

#include <algorithm>
#include <array>

namespace reel {

/// Lets the player choose a clip's first and last frames, its format and its size, and save it.
///
/// Thread: the one that uses the deck.
class ImGuiTrimmer {
 public:
  /// Creates a trimmer for `deck`. The deck must outlive the trimmer.
  explicit ImGuiTrimmer(Deck& deck) : deck_(deck) {}

  /// The clip's start, in seconds from the oldest frame that the replay buffer held when the
  /// trimmer was opened.
  float from = 0;

  float to = 0;            ///< The clip's end, measured in the same way.
  int format = 0;          ///< 0 is MP4, 1 is WebM, 2 is GIF and 3 is WebP.
  int max_megabytes = 10;  ///< The largest size of the file. 0 means no limit.

  /// Draws the controls into the current Dear ImGui window, `width` pixels wide.
  void draw(float width) {
    if (clip_ && clip_->ready()) clip_.reset();
    is_open_ = is_open_ && deck_.has_replay();
    if (clip_) return draw_progress(width);
    ImGui::BeginDisabled(!deck_.has_replay());
    if (ImGui::Button(is_open_ ? "Close###trim" : "Trim and share###trim", {width, 0})) toggle();
    ImGui::EndDisabled();
    if (is_open_) draw_editor(width);
  }

 private:
  static constexpr Size preview_size{96, 54};

  // A preview requests one thumbnail at a time, and shows the latest that has arrived.
  struct Preview {
    std::optional<Pending<Pixels>> request{};
    float requested = -1;
    Pixels pixels{};
  };

  static double seconds_of(std::uint64_t ns) { return static_cast<double>(ns) / 1e9; }

  void toggle() {
    const Stats stats = deck_.stats();
    is_open_ = !is_open_;
    from = 0;
    to = length_ = static_cast<float>(seconds_of(stats.replay_ns));
    start_ = seconds_of(stats.duration_ns) - length_;
    previews_ = {};
  }

  // The age is computed anew each time, because the buffer keeps moving while the player trims.
  Time age_of(float seconds) const {
    const std::chrono::duration<double> age(seconds_of(deck_.stats().duration_ns) - start_ -
                                            seconds);
    return (std::max)(std::chrono::round<std::chrono::microseconds>(age),
                      std::chrono::microseconds{});
  }

  void draw_editor(float width) {
    const Stats stats = deck_.stats();
    const auto oldest =
        static_cast<float>(seconds_of(stats.duration_ns) - seconds_of(stats.replay_ns) - start_);
    constexpr float held_by_encoder = 0.5F;  // The buffer lags behind the recording by up to this.
    from = std::clamp(from, std::clamp(oldest - held_by_encoder, 0.0F, length_), length_);
    to = std::clamp(to, from, length_);

    const float half = (width - ImGui::GetStyle().ItemSpacing.x) / 2;
    draw_preview(previews_[0], from + 0.001F, half);
    ImGui::SameLine();
    draw_preview(previews_[1], to, half);
    ImGui::PushItemWidth(half);
    ImGui::SliderFloat("##from", &from, 0, length_, "From %.2f s");
    ImGui::SameLine();
    ImGui::SliderFloat("##to", &to, 0, length_, "To %.2f s");
    ImGui::Combo("##format", &format, "MP4\0WebM\0GIF\0WebP\0");
    ImGui::SameLine();
    ImGui::SliderInt("##limit", &max_megabytes, 0, 100,
                     max_megabytes > 0 ? "At most %d MB" : "Any size");
    ImGui::PopItemWidth();
    ImGui::BeginDisabled(to <= from);
    if (ImGui::Button("Save clip", {width, 0})) save();
    ImGui::EndDisabled();
  }

  // Each pixel is drawn as a rectangle, because a texture would need the program's graphics API.
  void draw_preview(Preview& preview, float seconds, float width) {
    if (preview.request && preview.request->ready()) {
      if (preview.request->result()) preview.pixels = preview.request->result().value();
      preview.request.reset();
    }
    if (!preview.request && std::exchange(preview.requested, seconds) != seconds)
      preview.request = deck_.recorder()->thumbnail(preview_size, age_of(seconds));

    const float side = width / preview_size.width;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto point = [&](int x, int y) {
      return ImVec2(corner.x + side * static_cast<float>(x),
                    corner.y + side * static_cast<float>(y));
    };
    for (int y = 0; y < preview.pixels.size.height; ++y) {
      for (int x = 0; x < preview.pixels.size.width; ++x) {
        const auto channel = [&](int index) {
          return preview.pixels.at<std::uint8_t>(x, y, index);
        };
        ImGui::GetWindowDrawList()->AddRectFilled(
            point(x, y), point(x + 1, y + 1), IM_COL32(channel(0), channel(1), channel(2), 255));
      }
    }
    ImGui::Dummy({width, side * preview_size.height});
  }

  void save() {
    constexpr std::array extensions{"mp4", "webm", "gif", "webp"};
    Settings settings;
    if (max_megabytes > 0) settings.max_bytes = std::int64_t{1'000'000} * max_megabytes;
    clip_ = deck_.save_clip({age_of(from), -age_of(to)}, extensions[std::clamp(format, 0, 3)],
                            settings);
    is_open_ = false;
  }

  void draw_progress(float width) {
    const float half = (width - ImGui::GetStyle().ItemSpacing.x) / 2;
    ImGui::ProgressBar(static_cast<float>(clip_->progress()), {half, 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {half, 0})) clip_->cancel();
  }

  Deck& deck_;
  bool is_open_ = false;
  double start_ = 0;  // In the recording's seconds.
  float length_ = 0;
  std::array<Preview, 2> previews_{};
  std::optional<Clip> clip_;
};

}  // namespace reel
