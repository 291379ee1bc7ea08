#pragma once

#include <array>

#include "capture/core/colour.hpp"
#include "capture/core/frame_staging.hpp"
#include "encoder/convert/scale.hpp"
#include "encoder/convert/slice_pool.hpp"

namespace reel {

/// Turns a captured picture into the video's, doing whatever the GPU has not.
class FrameConverter {
 public:
  FrameConverter(Colour colour, int max_threads, const Framing& framing = {})
      : colour_(colour), max_threads_(max_threads), framing_(framing) {}

  /// `from` is the part of a frame that `canvas` shows. `to` has the size of that, padded to whole
  /// chroma samples.
  void convert(const Picture& from, Size canvas, const Picture& to);

  /// The same for a leased frame. False if its pixels have vanished.
  bool convert(const Frame& frame, const Picture& to);

  std::size_t buffer_bytes() const { return staging_.buffer_bytes(); }

 private:
  void convert_slice(const Picture& from, const Picture& to, int first_row, int end_row) const;
  bool convert_in_strips(const Picture& from, const Picture& to, int first_row, int end_row) const;
  int threads_to_convert(const Picture& from) const;
  void prepare_to_scale(const Picture& from, Size canvas);
  void convert_nearest(const Picture& from, const Picture& to, int first_row, int end_row) const;
  void convert_smooth(const Picture& from, const Picture& to, int first_row, int end_row) const;
  int threads_for(Size size) const;

  Colour colour_;
  int max_threads_;
  Framing framing_;
  SlicePool slices_;
  FrameStaging staging_;
  Size fitted_from_;
  Size fitted_into_;
  Rect place_;
  std::array<Filter, 2> filters_;  // Across and down.
  FixedFilter across_;
  FixedFilter down_;
};

}  // namespace reel
