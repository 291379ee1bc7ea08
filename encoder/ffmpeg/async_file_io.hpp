#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "base/background_thread.hpp"
#include "base/bounded_queue.hpp"
#include "encoder/ffmpeg/file_io.hpp"

namespace reel {

/// Writes a muxer's bytes to a file on a thread of its own. For MP4 and Matroska, libavformat
/// searches every byte of H.264 for start codes, which takes about as long as the writing does.
class AsyncFileIo final : public CallbackIo {
 public:
  explicit AsyncFileIo(File& file);
  ~AsyncFileIo() { filled_.close(); }

  /// Waits until all that the muxer has flushed is in the file, or throws why it is not.
  void finish();

  void rethrow() const override;

 private:
  struct Block {
    std::int64_t offset = 0;
    std::vector<std::uint8_t> data{};
  };

  static Callbacks callbacks();
  int queue(std::span<const std::uint8_t> bytes);
  void write_all();

  static constexpr std::size_t block_count = 4;

  File& file_;
  std::int64_t offset_ = 0;
  Status failure_;  // Written once, before the flag.
  std::atomic<bool> failed_ = false;
  BoundedQueue<Block> spare_{block_count};
  BoundedQueue<Block> filled_{block_count};
  BackgroundThread thread_;
};

}  // namespace reel
