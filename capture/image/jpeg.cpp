// clang-format off
#include <cstdio>  // jpeglib.h needs FILE.
#include <jpeglib.h>
// clang-format on

#include <array>

#include "base/errors.hpp"
#include "capture/image/codecs.hpp"

namespace reel {
namespace {

// Not jpeg_mem_dest, whose buffer cannot be freed after an error.
struct JpegWriter : jpeg_compress_struct {
  JpegWriter() : jpeg_compress_struct{} {
    err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr jpeg) {
      std::array<char, JMSG_LENGTH_MAX> reason{};
      jpeg->err->format_message(jpeg, reason.data());
      fail(ErrorCode::encoder, "libjpeg: {}", reason.data());
    };
    jpeg_create_compress(this);
    output.init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
    output.empty_output_buffer = grow;
    output.term_destination = [](j_compress_ptr) {};
    dest = &output;
  }
  ~JpegWriter() { jpeg_destroy_compress(this); }

  static boolean grow(j_compress_ptr jpeg) {
    constexpr std::size_t more = std::size_t{1} << 16;
    EncodedImage& bytes = static_cast<JpegWriter*>(jpeg)->file;
    bytes.resize(bytes.size() + more);
    jpeg->dest->next_output_byte = &bytes[bytes.size() - more];
    jpeg->dest->free_in_buffer = more;
    return TRUE;
  }

  jpeg_error_mgr errors{};
  jpeg_destination_mgr output{};
  EncodedImage file;
};

}  // namespace

EncodedImage encode_jpeg(const Pixels& pixels, int quality) {
  JpegWriter jpeg;
  jpeg.image_width = pixels.size.width;
  jpeg.image_height = pixels.size.height;
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  // Halved chroma smears coloured text and thin lines, which screenshots are full of.
  if (quality >= 90) jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_icc_profile(&jpeg, srgb_profile().data(), srgb_profile().size());
  for (int y = 0; y < pixels.size.height; ++y) {
    auto* row = const_cast<JSAMPROW>(&pixels.bytes[pixels.row_offset(y)]);
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg.file.resize(jpeg.file.size() - jpeg.output.free_in_buffer);
  return std::move(jpeg.file);
}

}  // namespace reel
