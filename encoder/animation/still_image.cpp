#include "encoder/animation/still_image.hpp"

#include "capture/image/unpack.hpp"
#include "encoder/convert/convert.hpp"

namespace reel {

Pixels still_image_of(const Picture& picture, bool alpha) {
  Pixels still = allocated({.size = picture.size,
                            .format = alpha ? DataFormat::rgba8 : DataFormat::rgb8,
                            .colour_space = ColourSpace::srgb,
                            .alpha = alpha ? AlphaMode::straight : AlphaMode::opaque});
  const PixelLayout layout{alpha ? Packing::rgba : Packing::rgb, 0, 0, 8, alpha};
  convert_rows(picture, {layout, picture.size, {Plane{still.bytes.data(), still.stride}}}, {}, 0,
               picture.size.height);
  return still;
}

}  // namespace reel
