#pragma once

#include <optional>

#include "capture/core/picture.hpp"

namespace reel {

/// Tells from a hash whether a picture is the same as the one before.
class ChangeDetector {
 public:
  /// Unless it is `exact`, it reads only a few rows of a moving picture, and so it misses the
  /// first repeat of one that has just come to rest.
  explicit ChangeDetector(bool exact) : exact_(exact) {}

  bool is_same_as_last(const Picture& picture);

 private:
  bool exact_;
  PixelLayout layout_{};
  Size size_{};
  std::uint64_t sampled_hash_ = 0;
  std::optional<std::uint64_t> full_hash_;
};

}  // namespace reel
