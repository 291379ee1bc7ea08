// libpng writes the file, and libdeflate its pixel data, several times as fast as zlib would.
#include <libdeflate.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "base/errors.hpp"
#include "capture/image/codecs.hpp"
#include "capture/image/unpack.hpp"

namespace reel {
namespace {

// Rendered pictures are mostly gradients and texture, on which Paeth's predictor does best.
// Both rows have `step` zeros before them. Branch-free and in 16 bits, so that it vectorises.
void paeth_filter(const std::uint8_t* __restrict row, const std::uint8_t* __restrict above,
                  std::ptrdiff_t step, std::ptrdiff_t length, std::uint8_t* __restrict out) {
  const auto magnitude = [](int value) {
    return std::max(static_cast<std::int16_t>(value), static_cast<std::int16_t>(-value));
  };
  for (std::ptrdiff_t i = 0; i < length; ++i) {
    const std::uint8_t left = row[i - step];
    const std::uint8_t up = above[i];
    const std::uint8_t corner = above[i - step];
    const std::int16_t from_left = magnitude(up - corner);
    const std::int16_t from_up = magnitude(left - corner);
    const std::int16_t from_corner = magnitude(left + up - 2 * corner);
    const std::uint8_t other = from_up <= from_corner ? up : corner;
    out[i] = row[i] - (from_left <= std::min(from_up, from_corner) ? left : other);
  }
}

void copy_as_big_endian(const Pixels& pixels, int y, int channels, std::uint8_t* out) {
  for (int x = 0; x < pixels.size.width; ++x) {
    for (int c = 0; c < channels; ++c, out += 2) {
      png_save_uint_16(out, pixels.at<std::uint16_t>(x, y, c));
    }
  }
}

/// Writes the samples of row `y` as the file holds them.
using RowWriter = std::function<void(int y, std::uint8_t* out)>;

struct Workspace {
  std::shared_ptr<libdeflate_compressor> compressor;
  std::vector<std::uint8_t> filtered;
  std::vector<std::uint8_t> deflated;
};

std::span<const std::uint8_t> deflated_rows(const Pixels& pixels, int channels, int bits,
                                            const RowWriter& write_row, Workspace& workspace) {
  auto& [compressor, filtered, deflated] = workspace;
  const std::ptrdiff_t step = channels * bits / 8;
  const std::ptrdiff_t length = step * pixels.size.width;
  filtered.resize((length + 1) * pixels.size.height);
  std::vector<std::uint8_t> row(step + length);
  std::vector<std::uint8_t> above(step + length);
  for (int y = 0; y < pixels.size.height; ++y) {
    write_row(y, &row[step]);
    std::uint8_t* out = &filtered[y * (length + 1)];
    *out = PNG_FILTER_VALUE_PAETH;
    paeth_filter(&row[step], &above[step], step, length, out + 1);
    row.swap(above);
  }

  if (!compressor) compressor.reset(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  deflated.resize(libdeflate_zlib_compress_bound(compressor.get(), filtered.size()));
  return std::span(deflated).first(libdeflate_zlib_compress(
      compressor.get(), filtered.data(), filtered.size(), deflated.data(), deflated.size()));
}

struct PngWriter {
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, const char* reason) { fail(ErrorCode::encoder, "libpng: {}", reason); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
};

EncodedImage png_file(const Pixels& pixels, int channels, int bits, Workspace& workspace,
                      const RowWriter& write_row) {
  const std::span data = deflated_rows(pixels, channels, bits, write_row, workspace);
  const int type = channels == 1   ? PNG_COLOR_TYPE_GRAY
                   : channels == 3 ? PNG_COLOR_TYPE_RGB
                                   : PNG_COLOR_TYPE_RGBA;

  EncodedImage file;
  file.reserve(data.size() + 4096);
  const PngWriter writer;
  if (writer.info == nullptr) throw std::bad_alloc();
  const auto append = [](png_structp png, png_bytep bytes, std::size_t count) {
    auto& to = *static_cast<EncodedImage*>(png_get_io_ptr(png));
    to.insert(to.end(), bytes, bytes + count);
  };
  png_set_write_fn(writer.png, &file, append, [](png_structp) {});
  png_set_IHDR(writer.png, writer.info, pixels.size.width, pixels.size.height, bits, type,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (pixels.colour_space != ColourSpace::none)
    png_set_sRGB_gAMA_and_cHRM(writer.png, writer.info, PNG_sRGB_INTENT_PERCEPTUAL);
  png_write_info(writer.png, writer.info);
  const auto write_chunk = [&](const char* name, const std::uint8_t* bytes, std::size_t count) {
    png_write_chunk(writer.png, reinterpret_cast<png_const_bytep>(name), bytes, count);
  };
  constexpr std::size_t longest_chunk = std::size_t{1} << 22;
  for (std::size_t at = 0; at < data.size(); at += longest_chunk) {
    write_chunk("IDAT", &data[at], std::min(longest_chunk, data.size() - at));
  }
  write_chunk("IEND", nullptr, 0);
  return file;
}

EncodedImage colour_png(const Pixels& pixels, Workspace& workspace) {
  const int channels = pixels.alpha == AlphaMode::opaque ? 3 : 4;
  const bool deep = pixels.format == DataFormat::rgba16;
  return png_file(pixels, channels, deep ? 16 : 8, workspace, [&](int y, std::uint8_t* out) {
    if (deep) return copy_as_big_endian(pixels, y, channels, out);
    std::copy_n(&pixels.bytes[pixels.row_offset(y)], channels * pixels.size.width, out);
  });
}

}  // namespace

std::function<EncodedImage(const Pixels&)> png_encoder() {
  return [workspace = Workspace()](const Pixels& pixels) mutable {
    return colour_png(pixels, workspace);
  };
}

EncodedImage encode_png(const Pixels& pixels) { return png_encoder()(pixels); }

EncodedImage encode_data_png(const Pixels& pixels, float scale) {
  Workspace workspace;
  if (pixels.format == DataFormat::r32ui) {
    return png_file(pixels, 4, 8, workspace, [&](int y, std::uint8_t* out) {
      for (int x = 0; x < pixels.size.width; ++x) {
        const std::uint32_t bytes = pixels.at<std::uint32_t>(x, y) ^ 0xFF000000;
        for (int shift = 0; shift < 32; shift += 8)
          *out++ = static_cast<std::uint8_t>(bytes >> shift);
      }
    });
  }
  return png_file(pixels, 1, 16, workspace, [&](int y, std::uint8_t* out) {
    for (int x = 0; x < pixels.size.width; ++x, out += 2) {
      const double value = double{scale} * pixels.at<float>(x, y);
      png_save_uint_16(out,
                       value > 0 ? std::lround(std::min(value, 65535.0)) : 0);  // A NaN becomes 0.
    }
  });
}

Pixels decode_png(std::span<const std::uint8_t> file, std::optional<Size> expected) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_imagep)> owner(&image, png_image_free);
  if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0) {
    refuse("it is not a PNG file: {}", image.message);
  }
  const Size size{static_cast<int>(image.width), static_cast<int>(image.height)};
  if (expected && size != *expected) {
    refuse("it is {}x{}, and the frame is {}x{}", size.width, size.height, expected->width,
           expected->height);
  }
  if (size.width > max_side || size.height > max_side)
    refuse("it is {}x{}, which is larger than any frame", size.width, size.height);
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Else untagged 16-bit files are taken as linear.
  Pixels pixels =
      allocated({.size = size, .colour_space = ColourSpace::srgb, .alpha = AlphaMode::straight});
  if (png_image_finish_read(&image, nullptr, pixels.bytes.data(), 0, nullptr) == 0) {
    refuse("the PNG file is damaged: {}", image.message);
  }
  return pixels;
}

}  // namespace reel
