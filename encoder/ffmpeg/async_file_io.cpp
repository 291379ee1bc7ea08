#include "encoder/ffmpeg/async_file_io.hpp"

#include "base/errors.hpp"

namespace reel {

AsyncFileIo::AsyncFileIo(File& file) : CallbackIo(this, callbacks()), file_(file) {
  for (std::size_t i = 0; i < block_count; ++i) {
    Block block;
    block.data.reserve(buffer_size);
    spare_.push(std::move(block));
  }
  thread_ = BackgroundThread("reel-disk", 0, [this] { write_all(); });
}

AsyncFileIo::Callbacks AsyncFileIo::callbacks() {
  const auto write = [](void* self, AvioBytes bytes, int count) {
    return static_cast<AsyncFileIo*>(self)->queue({bytes, bytes + count});
  };
  // libavformat makes every seek absolute, and muxers do not need the size.
  const auto seek = [](void* self, std::int64_t offset, int whence) -> std::int64_t {
    if (whence != SEEK_SET) return AVERROR(ENOSYS);
    return static_cast<AsyncFileIo*>(self)->offset_ = offset;
  };
  return {.write = write, .seek = seek};
}

void AsyncFileIo::finish() {
  filled_.close();
  thread_.join();
  rethrow();
}

void AsyncFileIo::rethrow() const {
  if (failed_) failure_.value();
}

int AsyncFileIo::queue(std::span<const std::uint8_t> bytes) {
  Block block = *spare_.pop();
  block.offset = std::exchange(offset_, offset_ + std::ssize(bytes));
  block.data.assign(bytes.begin(), bytes.end());
  return filled_.push(std::move(block)) && !failed_ ? static_cast<int>(bytes.size()) : AVERROR(EIO);
}

void AsyncFileIo::write_all() {
  while (std::optional<Block> block = filled_.pop()) {
    if (!failed_) {
      failure_ = attempt([&] {
        file_.seek(block->offset, SEEK_SET);
        file_.write(block->data);
      });
      failed_ = !failure_.ok();
    }
    spare_.push(std::move(*block));
  }
}

}  // namespace reel
