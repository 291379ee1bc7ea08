/// @file
/// A Dear ImGui window for a Deck.
///
/// The panel is header-only, and is compiled with your own Dear ImGui, 1.86 or later. libreel
/// itself does not depend on Dear ImGui.
#pragma once

#ifndef IMGUI_VERSION
#include <imgui.h>
#endif
#include <reel/deck.hpp>
#include <reel/imgui_trimmer.hpp>

#include <algorithm>
#include <array>

namespace reel {

/// A window with a deck's buttons, a clip trimmer, notices, and graphs of cost and dropped frames.
///
/// Thread: the one that uses the deck.
class ImGuiPanel {
 public:
  /// Creates a panel for `deck`. The deck must outlive the panel.
  explicit ImGuiPanel(Deck& deck) : trimmer(deck), deck_(deck) {}

  bool visible = true;    ///< Whether the window is shown.
  bool in_video = false;  ///< Whether videos and screenshots show the user interface.
  ImGuiTrimmer trimmer;   ///< The part of the panel that trims the replay buffer into a clip.

  /// Draws the window, and updates its graphs. Call it once per frame, between `ImGui::NewFrame`
  /// and `ImGui::Render`, even while the panel is not visible.
  void draw() {
    sample();
    if (!visible) return;
    if (ImGui::Begin("Reel", &visible, ImGuiWindowFlags_AlwaysAutoResize)) {
      ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width());
      draw_buttons();
      trimmer.draw(width());
      draw_state();
      ImGui::Separator();
      draw_graphs();
      ImGui::Checkbox("Show in the video", &in_video);
      draw_notices();
      ImGui::PopTextWrapPos();
    }
    ImGui::End();
  }

  /// Captures the frame and renders your user interface. Call it in place of Deck::capture().
  /// `render_interface` must render Dear ImGui's draw data. It is called after the capture, or
  /// before the capture if #in_video is true.
  /// Fails as Deck::capture() does.
  template <class Render>
  Result<void> capture(const Source& source, Render&& render_interface) {
    if (in_video) render_interface();
    Result<void> captured = deck_.capture(source);
    if (!in_video) render_interface();
    return captured;
  }

  /// One value for each quarter of a second in the last 30 seconds, oldest first.
  using Graph = std::array<float, 120>;

  /// The values that the panel plots.
  struct Graphs {
    Graph capture_ms{};  ///< The mean time per frame on the render thread.
    Graph worker_ms{};   ///< The mean time per frame for converting and encoding.
    Graph dropped{};     ///< The frames dropped in each quarter of a second.
  };

  /// Returns the plotted values, which draw() updates.
  const Graphs& graphs() const { return graphs_; }

 private:
  static constexpr double step_seconds = 0.25;

  static float width() { return 27 * ImGui::GetFontSize(); }
  static ImVec4 red() { return {1, 0.4F, 0.4F, 1}; }
  static ImVec4 amber() { return {1, 0.8F, 0.3F, 1}; }

  static float mean_ms(const reel_stage_time& now, const reel_stage_time& before) {
    if (now.count <= before.count) return 0;
    return static_cast<float>(now.total_ns - before.total_ns) /
           static_cast<float>(now.count - before.count) / 1e6F;
  }

  static void append(Graph& graph, float value) {
    std::shift_left(graph.begin(), graph.end(), 1);
    graph.back() = value;
  }

  void sample() {
    // Each recorder counts from zero.
    const Stats now = deck_.recorder() != nullptr ? deck_.stats() : Stats{};
    if (now.captured < sampled_.captured || now.dropped < sampled_.dropped) sampled_ = {};
    if (ImGui::GetTime() < next_sample_) return;
    next_sample_ = ImGui::GetTime() + step_seconds;
    append(graphs_.capture_ms, mean_ms(now.capture_time, sampled_.capture_time));
    append(graphs_.worker_ms, mean_ms(now.convert_time, sampled_.convert_time) +
                                  mean_ms(now.encode_time, sampled_.encode_time));
    append(graphs_.dropped, static_cast<float>(now.dropped - sampled_.dropped));
    sampled_ = now;
  }

  static bool button(const char* label, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(label, {(width() - ImGui::GetStyle().ItemSpacing.x) / 2, 0});
    ImGui::EndDisabled();
    return pressed;
  }

  void draw_buttons() {
    if (button(deck_.recording() ? "Stop###record" : "Record###record", !deck_.stopping()))
      deck_.toggle_recording();
    ImGui::SameLine();
    if (button(deck_.paused() ? "Resume###pause" : "Pause###pause", deck_.recorder() != nullptr))
      deck_.toggle_pause();
    if (button("Save replay", deck_.has_replay())) deck_.save_replay();
    ImGui::SameLine();
    if (button("Screenshot", true)) deck_.screenshot();
  }

  void draw_state() {
    if (deck_.paused()) {
      ImGui::TextColored(amber(), "Paused");
    } else if (deck_.recording()) {
      ImGui::TextColored(red(), "Recording");
    } else {
      ImGui::TextUnformatted("Not recording");
    }
    if (const std::optional<Output>& output = deck_.output()) {
      ImGui::SameLine();
      ImGui::Text("%.1f MB", static_cast<double>(output->stats().bytes_written) / 1e6);
      ImGui::TextDisabled("%s", deck_.name().c_str());
      if (const Result<void> status = output->status(); !status)
        ImGui::TextColored(amber(), "%s", status.error().message.c_str());
    }
    if (deck_.saving() > 0) ImGui::TextColored(amber(), "Saving...");

    const Recorder* recorder = deck_.recorder();
    if (recorder == nullptr) return;
    const Stats stats = recorder->stats();
    if (deck_.has_replay()) {
      ImGui::Text("Replay buffer: %.0f s, %.1f MB", static_cast<double>(stats.replay_ns) / 1e9,
                  static_cast<double>(stats.replay_bytes) / 1e6);
    }
    ImGui::Text("%s: %.0f frames, %.0f dropped", recorder->encoder_name(),
                static_cast<double>(stats.encoded), static_cast<double>(stats.dropped));
    if (stats.frame_stride > 1) {
      ImGui::TextColored(amber(), "Overloaded: taking 1 frame in %d",
                         static_cast<int>(stats.frame_stride));
    }
  }

  static void plot(const char* name, const char* format, const Graph& graph, bool bars) {
    const float peak = *std::max_element(graph.begin(), graph.end());
    ImGui::Text(format, name, static_cast<double>(graph.back()), static_cast<double>(peak));
    const float top = (std::max)(1.0F, 1.1F * peak);
    const ImVec2 size(width(), 2.5F * ImGui::GetFontSize());
    const auto count = static_cast<int>(graph.size());
    ImGui::PushID(name);
    if (bars) {
      ImGui::PlotHistogram("", graph.data(), count, 0, nullptr, 0, top, size);
    } else {
      ImGui::PlotLines("", graph.data(), count, 0, nullptr, 0, top, size);
    }
    ImGui::PopID();
  }

  void draw_graphs() const {
    plot("Render thread", "%s: %.2f ms (peak %.2f)", graphs_.capture_ms, false);
    plot("Workers", "%s: %.2f ms (peak %.2f)", graphs_.worker_ms, false);
    plot("Dropped frames", "%s: %.0f (peak %.0f)", graphs_.dropped, true);
  }

  void draw_notices() const {
    if (!deck_.notices().empty()) ImGui::Separator();
    // The newest notice comes first, because a small screen cuts off the bottom of the panel.
    for (std::size_t index = deck_.notices().size(); index-- > 0;) {
      const Notice& notice = deck_.notices()[index];
      const ImVec4 colour = notice.failed ? red() : ImGui::GetStyleColorVec4(ImGuiCol_Text);
      ImGui::TextColored(colour, "%s", notice.text.c_str());
    }
  }

  Deck& deck_;
  Graphs graphs_;
  Stats sampled_{};
  double next_sample_ = 0;
};

}  // namespace reel
