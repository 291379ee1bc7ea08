#include "capture/image/codecs.hpp"
#include "encoder/animation/animation_format.hpp"
#include "encoder/animation/still_image.hpp"

namespace reel {
namespace {

/// An animation in which every frame is a file of its own.
class PngSequence final : public AnimationFormat {
 public:
  explicit PngSequence(bool alpha) : alpha_(alpha) {}

  Limits limits() const override { return {1000, 1000, false}; }
  Compressor compressor() const override {
    return [alpha = alpha_, encode = png_encoder()](const FrameChange& change) {
      return CompressedFrame{change.area(), encode(still_image_of(change.now, alpha))};
    };
  }
  Bytes header(Size /*size*/, std::int64_t /*frames*/, std::int64_t /*bytes*/) const override {
    return {};
  }
  Bytes frame(const CompressedFrame& compressed, std::int64_t /*index*/,
              int /*delay*/) const override {
    return compressed.data;
  }

 private:
  bool alpha_;
};

}  // namespace

std::unique_ptr<AnimationFormat> png_sequence_format(const VideoSpec& spec) {
  return std::make_unique<PngSequence>(spec.format.layout.alpha);
}

}  // namespace reel
