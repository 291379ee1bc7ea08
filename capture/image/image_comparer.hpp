#pragma once

#include <optional>

#include "capture/image/image_writer.hpp"

namespace reel {

/// One comparison of a frame with a reference file.
class ImageComparer {
 public:
  /// Throws on bad options or a bad path for the difference.
  ImageComparer(const std::string& reference, const CompareOptions& options, Size size);

  /// `frame` is rgba8. Reads the reference and writes the difference, so it may take long.
  Comparison compare(const Pixels& frame) const;

 private:
  std::filesystem::path reference_;
  CompareOptions options_;
  std::optional<ImageWriter> difference_;
};

}  // namespace reel
