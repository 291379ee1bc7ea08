#include "capture/reader/cursor_mapper.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace reel {
namespace {

// The first pixel and their number. Multiplying first keeps whole numbers exact.
std::pair<int, int> pixels_touched(double from, double to, int pixels, int units) {
  if (from > to) std::swap(from, to);
  if (pixels == 0 || to < 0 || from >= units) return {0, 0};
  const auto pixel_at = [&](double position) {
    return static_cast<int>(std::clamp(std::floor(position * pixels / units), 0.0, pixels - 1.0));
  };
  return {pixel_at(from), pixel_at(to) - pixel_at(from) + 1};
}

double gap_to_pixel(double position, double index, int pixels, int units) {
  return std::max(
      {index * units / pixels - position, position - (index + 1) * units / pixels, 0.0});
}

}  // namespace

void check_cursor(const Cursor& cursor) {
  if (std::isnan(cursor.x) || std::isnan(cursor.y)) refuse("the cursor's place is not a number");
}

CursorMapper::CursorMapper(const Source& source, const Cursor& cursor)
    : pixels_{source.width, source.height},
      window_(cursor.window == Size{} ? pixels_ : cursor.window) {
  check_cursor(cursor);
  if (std::min({pixels_.width, pixels_.height, window_.width, window_.height}) < 0) {
    refuse("the source, {}x{}, or the window, {}x{}, has a negative side", pixels_.width,
           pixels_.height, window_.width, window_.height);
  }
  if (std::min({pixels_.width, pixels_.height, window_.width, window_.height}) == 0) pixels_ = {};
}

bool CursorMapper::contains(const Cursor& cursor) const { return around(cursor, 0).size != Size{}; }

PixelBox CursorMapper::between(double x0, double y0, double x1, double y1) const {
  const auto [left, width] = pixels_touched(x0, x1, pixels_.width, window_.width);
  const auto [top, height] = pixels_touched(y0, y1, pixels_.height, window_.height);
  return width == 0 || height == 0 ? PixelBox{} : PixelBox{left, top, {width, height}};
}

PixelBox CursorMapper::around(const Cursor& cursor, double radius) const {
  return between(cursor.x - radius, cursor.y - radius, cursor.x + radius, cursor.y + radius);
}

double CursorMapper::distance(const Cursor& cursor, int column, int row) const {
  return std::hypot(gap_to_pixel(cursor.x, column, pixels_.width, window_.width),
                    gap_to_pixel(cursor.y, row, pixels_.height, window_.height));
}

}  // namespace reel
