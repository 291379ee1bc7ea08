// The layout is that of the PNG specification, third edition.
extern "C" {
#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
}

#include "capture/image/codecs.hpp"
#include "encoder/animation/byte_writer.hpp"
#include "encoder/animation/still_image.hpp"

namespace reel {
namespace {

/// The compressed rows of a still PNG file.
Bytes image_data(std::span<const std::uint8_t> file) {
  ByteWriter data;
  for (std::size_t at = 8; at + 12 <= file.size();) {
    const std::size_t length = std::min<std::size_t>(AV_RB32(&file[at]), file.size() - at - 12);
    if (AV_RB32(&file[at + 4]) == MKBETAG('I', 'D', 'A', 'T')) {
      data.append(file.subspan(at + 8, length));
    }
    at += 12 + length;
  }
  return data.take();
}

/// `content` starts with the chunk's kind.
void add_chunk(ByteWriter& out, ByteWriter& content) {
  const Bytes bytes = content.take();
  const std::uint32_t crc =
      ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, bytes.data(), bytes.size());
  out.big(std::ssize(bytes) - 4, 4).append(bytes).big(crc, 4);
}

class ApngFormat final : public AnimationFormat {
 public:
  explicit ApngFormat(VideoSpec spec) : spec_(std::move(spec)) {}

  // A delay is a fraction of two 16-bit numbers, so most rates are exact.
  Limits limits() const override {
    const bool fits = spec_.rate.frames <= UINT16_MAX && spec_.rate.seconds <= UINT16_MAX;
    return {fits ? spec_.rate.frames : 1000, 1000, true};
  }

  Compressor compressor() const override {
    return [alpha = spec_.format.layout.alpha, encode = png_encoder()](const FrameChange& change) {
      const Rect area = change.area();
      return CompressedFrame{area,
                             image_data(encode(still_image_of(part_of(change.now, area), alpha)))};
    };
  }

  Bytes header(Size size, std::int64_t frames, std::int64_t /*bytes_of_frames*/) const override {
    const int colour_type = spec_.format.layout.alpha ? 6 : 2;
    ByteWriter out;
    out.text("\x89PNG\r\n\x1a\n");
    ByteWriter image;
    image.text("IHDR").big(size.width, 4).big(size.height, 4).byte(8).byte(colour_type).big(0, 3);
    add_chunk(out, image);
    add_chunk(out, ByteWriter().text("sRGB").byte(1));
    add_chunk(out, ByteWriter().text("acTL").big(frames, 4).big(spec_.animation->plays, 4));
    return out.take();
  }

  // Each chunk of a frame is numbered, but for the first frame's data, which is the still image.
  Bytes frame(const CompressedFrame& compressed, std::int64_t index, int delay) const override {
    constexpr int keep_and_replace = 0;
    const auto& [x, y, size] = compressed.area;
    ByteWriter control;
    control.text("fcTL").big(index == 0 ? 0 : 2 * index - 1, 4);
    control.big(size.width, 4).big(size.height, 4).big(x, 4).big(y, 4);
    control.big(delay, 2).big(limits().delay_units, 2).big(keep_and_replace, 2);
    ByteWriter data;
    (index == 0 ? data.text("IDAT") : data.text("fdAT").big(2 * index, 4)).append(compressed.data);
    ByteWriter out;
    add_chunk(out, control);
    add_chunk(out, data);
    return out.take();
  }

  Bytes trailer() const override {
    ByteWriter out;
    add_chunk(out, ByteWriter().text("IEND"));
    return out.take();
  }

 private:
  VideoSpec spec_;
};

}  // namespace

std::unique_ptr<AnimationFormat> apng_format(const VideoSpec& spec) {
  return std::make_unique<ApngFormat>(spec);
}

}  // namespace reel
