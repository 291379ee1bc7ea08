#include "encoder/convert/frame_converter.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "base/per_thread.hpp"
#include "capture/core/guarded_copy.hpp"
#include "capture/core/scale_floats.hpp"
#include "encoder/convert/convert.hpp"
#include "encoder/convert/convert_float.hpp"

namespace reel {
namespace {

/// Some rows of a canvas for pixels like those of `source`, in memory that the thread keeps. Each
/// starts on a cache line, so that no vector straddles two.
Picture black_rows(const PixelLayout& source, Size size) {
  constexpr int line = 64;
  const PixelLayout layout = source.with_four_samples();
  const int stride = (layout.plane_extent(0, size).width + line - 1) / line * line;
  auto& memory = per_thread([] { return std::vector<std::uint8_t>(); });
  memory.assign(stride * size.height + line, 0);
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory.data()) % line;
  return {layout, size, {Plane{&memory[skipped], stride}}};
}

}  // namespace

void FrameConverter::convert(const Picture& from, Size canvas, const Picture& to) {
  if (from.size == canvas) {
    return slices_.run(to.size.height, threads_to_convert(from),
                       [&](int first, int end) { convert_slice(from, to, first, end); });
  }
  prepare_to_scale(from, canvas);
  const bool is_smooth = framing_.filter == ScaleFilter::smooth;
  const int threads =
      std::max(threads_to_convert({from.layout, canvas}), is_smooth ? threads_for(from.size) : 1);
  slices_.run(to.size.height, threads, [&](int first, int end) {
    is_smooth ? convert_smooth(from, to, first, end) : convert_nearest(from, to, first, end);
  });
}

bool FrameConverter::convert(const Frame& frame, const Picture& to) {
  const Picture& from = frame.picture;
  if (from.layout.is_yuv()) return copy_frame(frame, to);
  if (frame.lease.may_vanish() && frame.blending == nullptr && from.size == frame.canvas) {
    std::atomic<bool> is_whole = true;
    slices_.run(to.size.height, threads_to_convert(from), [&](int first, int end) {
      if (!convert_in_strips(from, to, first, end)) is_whole = false;
    });
    return is_whole && frame.lease.is_intact();
  }
  const std::optional<Picture> staged = staging_.stage(frame);
  if (staged) convert(*staged, frame.canvas, to);
  return staged.has_value();
}

void FrameConverter::convert_slice(const Picture& from, const Picture& to, int first_row,
                                   int end_row) const {
  if (!needs_float_conversion(from.layout, colour_))
    return convert_rows(from, to, colour_, first_row, end_row);
  convert_float_rows(from, to, colour_, first_row, end_row);
}

// Each strip is converted while the guarded copy of it is still in the cache.
bool FrameConverter::convert_in_strips(const Picture& from, const Picture& to, int first_row,
                                       int end_row) const {
  constexpr int strip_bytes = 256 << 10;
  auto& memory = per_thread([] { return std::vector<std::uint8_t>(); });
  const int strip_rows = 2 * (strip_bytes / 2 / from.layout.plane_extent(0, from.size).width + 1);
  for (int y = first_row; y < end_row; y += strip_rows) {
    const int rows = std::min(strip_rows, end_row - y);
    const Picture strip = part_of(from, within({0, y, {from.size.width, rows}}, from.size));
    const Picture copy = picture_like(strip, memory);
    if (!guarded_copy(strip, copy)) return false;
    convert_slice(copy, part_of(to, {0, y, {to.size.width, rows}}), 0, rows);
  }
  return true;
}

// The float kernel costs several times as much for each pixel, so it gets threads sooner.
int FrameConverter::threads_to_convert(const Picture& from) const {
  const int factor = needs_float_conversion(from.layout, colour_) ? 2 : 1;
  return threads_for({factor * from.size.width, factor * from.size.height});
}

void FrameConverter::prepare_to_scale(const Picture& from, Size canvas) {
  if (from.size == fitted_from_ && canvas == fitted_into_) return;
  fitted_from_ = {};
  place_ = framing_.place_of(from.size, canvas);
  filters_ = {resampling_filter(from.size.width, place_.size.width, framing_.filter),
              resampling_filter(from.size.height, place_.size.height, framing_.filter)};
  if (framing_.filter == ScaleFilter::smooth) {
    across_ = FixedFilter(filters_[0], true);
    down_ = FixedFilter(filters_[1], false);
  }
  fitted_from_ = from.size;
  fitted_into_ = canvas;
}

// Rows go in pairs, as 4:2:0 needs. A pair is converted while it is in the cache, and one that
// repeats the pair before it is only copied.
void FrameConverter::convert_nearest(const Picture& from, const Picture& to, int first_row,
                                     int end_row) const {
  constexpr int bar = -1;
  const auto source_of = [&](int y) {
    const int row = std::min(y, fitted_into_.height - 1) - place_.y;
    return row < 0 || row >= place_.size.height ? bar : filters_[1].first[row];
  };
  const Picture pair = black_rows(from.layout, {fitted_into_.width, 2});
  const Plane& rows = pair.planes[0];
  const Plane inside = part_of(pair, {place_.x, 0, {}}).planes[0];
  std::array held{bar, bar};  // The source of each row of the pair.
  const auto hold = [&](int i, int y) {
    const int source = source_of(y);
    if (std::exchange(held[i], source) == source) return;
    if (source == bar) return void(std::memset(rows.row(i), 0, rows.stride));
    const int coming = std::min(std::max(source + 1, source_of(y + 2)), from.size.height - 1);
    pick_pixels(from, source, coming, filters_[0].first, inside.row(i));
  };

  for (int y = first_row; y < end_row; y += 2) {
    const Size size{to.size.width, std::min(2, end_row - y)};
    const Picture out = part_of(to, {0, y, size});
    const std::array sources{source_of(y), source_of(y + 1)};
    if (y > first_row && sources == std::array{source_of(y - 2), source_of(y - 1)}) {
      copy_picture(part_of(to, {0, y - 2, size}), out);
      continue;
    }
    // The last pair's lower row may be this one's upper row.
    const int upper = held[1] == sources[0] ? 1 : 0;
    const int lower = sources[0] == sources[1] ? upper : 1 - upper;
    hold(upper, y);
    hold(lower, y + 1);
    const Plane in{rows.row(upper), rows.row(lower) - rows.row(upper)};
    convert_slice({pair.layout, {pair.size.width, size.height}, {in}}, out, 0, size.height);
  }
}

// Each strip of the canvas is converted while it is in the cache.
void FrameConverter::convert_smooth(const Picture& from, const Picture& to, int first_row,
                                    int end_row) const {
  constexpr int strip_rows = 8;
  const Picture strip = black_rows(from.layout, {fitted_into_.width, strip_rows});
  const auto clear = [&rows = strip.planes[0]](int first, int end) {
    std::memset(rows.row(first), 0, (end - first) * rows.stride);
  };
  for (int y = first_row; y < end_row; y += strip_rows) {
    const int rows = std::min(strip_rows, end_row - y);
    // The strip's rows from `top` to `bottom` show the picture, and the others are bars.
    const int top = std::clamp(place_.y - y, 0, rows);
    const int bottom = std::clamp(place_.y + place_.size.height - y, 0, rows);
    clear(0, top);
    clear(bottom, rows);
    if (top < bottom) {
      const Picture inside = part_of(strip, {place_.x, top, {place_.size.width, bottom - top}});
      const int first = y + top - place_.y;
      const int end = y + bottom - place_.y;
      from.layout.is_float() ? scale_floats_rows(from, inside, filters_[0], filters_[1], first, end)
                             : scale_rows(from, inside, across_, down_, first, end);
    }
    convert_slice(
        part_of(strip, {0, 0, {strip.size.width, std::min(rows, fitted_into_.height - y)}}),
        part_of(to, {0, y, {to.size.width, rows}}), 0, rows);
  }
}

// One thread converts 1080p in under a millisecond, and past four the memory is the limit.
int FrameConverter::threads_for(Size size) const {
  constexpr int pixels_per_thread = 2'000'000;
  return std::clamp(size.width * size.height / pixels_per_thread, 1, std::min(4, max_threads_));
}

}  // namespace reel
