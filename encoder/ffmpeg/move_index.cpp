#include "encoder/ffmpeg/move_index.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "encoder/ffmpeg/mp4_box.hpp"

namespace reel {
namespace {

std::vector<std::uint8_t> bytes_at(File& file, std::int64_t offset, std::int64_t count) {
  std::vector<std::uint8_t> bytes(count);
  file.seek(offset, SEEK_SET);
  for (std::span rest(bytes); !rest.empty();) {
    const std::size_t taken = file.read(rest);
    if (taken == 0) fail(ErrorCode::io, "it was cut short while it was written");
    rest = rest.subspan(taken);
  }
  return bytes;
}

/// Adds to the offset of every chunk. False if one would no longer fit in its table.
bool shift_chunks(std::span<std::uint8_t> boxes, std::int64_t shift, std::size_t depth = 0) {
  // Each lies in the one before it, which also bounds the recursion.
  constexpr std::array<std::string_view, 5> holders{"moov", "trak", "mdia", "minf", "stbl"};
  for (BoxReader reader(boxes); reader.bytes_left() > 0;) {
    const auto [type, size] = reader.header();
    const std::span content = boxes.subspan(reader.take(size).data() - boxes.data(), size);
    const bool is_holder = depth < holders.size() && type == holders[depth];
    if (is_holder && !shift_chunks(content, shift, depth + 1)) return false;
    constexpr std::size_t first_entry = 8;
    for (std::size_t at = first_entry; type == "stco" && at + 4 <= content.size(); at += 4) {
      const std::int64_t offset = AV_RB32(&content[at]) + shift;
      if (offset > UINT32_MAX) return false;
      AV_WB32(&content[at], offset);
    }
    for (std::size_t at = first_entry; type == "co64" && at + 8 <= content.size(); at += 8)
      AV_WB64(&content[at], AV_RB64(&content[at]) + shift);
  }
  return true;
}

}  // namespace

void move_index_to_front(File& file) {
  File written(file.path_for_reading(), File::Access::read);
  const auto end_of_box_at = [&](std::int64_t offset) {
    const std::vector<std::uint8_t> start = bytes_at(written, offset, long_box_header_bytes);
    BoxReader reader(start);
    const std::int64_t content = reader.header().content_bytes;
    const std::int64_t content_start = offset + long_box_header_bytes - reader.bytes_left();
    if (content > file.size() - content_start) fail(ErrorCode::io, "a box of the file is damaged");
    return content_start + content;
  };
  const std::int64_t front = end_of_box_at(0);
  std::int64_t last = front;
  while (end_of_box_at(last) < file.size()) last = end_of_box_at(last);
  std::vector<std::uint8_t> index = bytes_at(written, last, file.size() - last);
  if (!shift_chunks(index, std::ssize(index))) return;

  constexpr std::int64_t block = 1 << 20;
  for (std::int64_t end = last; end > front; end -= block) {
    const std::int64_t start = std::max(front, end - block);
    file.seek(start + std::ssize(index), SEEK_SET);
    file.write(bytes_at(written, start, end - start));
  }
  file.seek(front, SEEK_SET);
  file.write(index);
}

}  // namespace reel
