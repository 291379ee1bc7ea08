// An input script, as docs/scripts.md describes it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tools/reel/script/controls.hpp"

namespace reel::script {

inline constexpr std::size_t max_script_bytes = 8 << 20;  // Bytes.
inline constexpr std::size_t max_line_bytes = 4096;
inline constexpr std::chrono::hours max_duration{24};
inline constexpr int max_picture_waits = 1000;
inline constexpr int max_coordinate = 16384;  // Pixels.

struct ScriptError {
  int line = 0;  // From 1; 0 if it is the whole script's.
  std::string message;
};

/// Speeds are in thousandths, so that counts of frames are exact.
inline constexpr int normal_speed = 1000;

/// A length of time, which is given either by the clock or in frames of the video.
struct Span {
  std::chrono::nanoseconds time{};
  std::int64_t frames = 0;
};

/// Pixels of the window, from its top left corner.
struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

/// A rectangle of the window.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  bool operator==(const Region&) const = default;
};

struct Wait {
  Span span;
  bool since_start = false;
};
struct Press {
  std::vector<Control> controls;
  int times = 1;
  std::optional<Point> place{};
  std::optional<Span> length{};
};
struct Hold {
  std::vector<Control> controls;
  bool down = true;
};
struct Type {
  std::vector<Control> keys;
  std::optional<Span> span{};
};
struct Move {
  Point to;
  bool relative = false;
  Span span{};
};
struct Drag {
  Control button;
  Point from;
  Point to;
  Span span;
};
struct Scroll {
  Control wheel;
  int notches = 1;
  std::optional<Span> span{};
};
struct Show {
  bool shown = true;
};
struct ShowCursor {
  bool shown = true;
};
struct Marker {
  std::string title;
};
struct Screenshot {
  std::string path;
  std::optional<Region> region{};
};
struct Compare {
  std::string reference;
  int tolerance = 0;
  int allowed_pixels = 0;
  std::optional<Region> region{};
  bool operator==(const Compare&) const = default;
};
struct ShowKeys {
  bool shown = true;
};
struct Caption {
  std::string text;  // Empty for none.
  bool at_top = false;
  std::optional<Span> length{};
};
struct Zoom {
  std::optional<Region> to;  // None for the whole window.
  Span span;
};
struct Speed {
  int thousandths = normal_speed;
};
struct WaitFor {
  Compare picture;  // With no reference, the window must stay the same for `still`.
  Span still;
  Span timeout;
};

using Action = std::variant<Wait, Press, Hold, Type, Move, Drag, Scroll, Show, ShowCursor, Marker,
                            Screenshot, Compare, ShowKeys, Caption, Zoom, Speed, WaitFor>;

struct Step {
  int line = 0;
  Action action;
};
using Script = std::vector<Step>;

/// Takes any bytes, and gives the steps or the first error.
std::variant<Script, ScriptError> parse(std::string_view text);

}  // namespace reel::script
