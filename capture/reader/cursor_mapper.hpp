#pragma once

#include <reel/picking.hpp>

#include "capture/reader/readback_submitter.hpp"

namespace reel {

/// Maps cursor positions from the window's units to a source's pixels.
class CursorMapper {
 public:
  /// Throws on a negative size, or a cursor that is not a number.
  CursorMapper(const Source& source, const Cursor& cursor);

  bool contains(const Cursor& cursor) const;

  /// The pixels that a box, given by opposite corners, touches. It may be empty.
  PixelBox between(double x0, double y0, double x1, double y1) const;
  PixelBox around(const Cursor& cursor, double radius) const;

  /// To the nearest point of a pixel.
  double distance(const Cursor& cursor, int column, int row) const;

 private:
  Size pixels_;
  Size window_;
};

void check_cursor(const Cursor& cursor);

}  // namespace reel
