#pragma once

#include <cstddef>
#include <cstdint>

#include "tools/reel/ipc/descriptor.hpp"

namespace reel::ipc {

/// A new file in memory that cannot shrink. It has no name, so it goes when its last user does.
Descriptor new_memory_file(std::size_t bytes);

/// Whether a file is such a one, so that reading a mapping of it cannot fault.
bool cannot_shrink(const Descriptor& file);

/// A shared mapping of a whole file. It outlives the descriptor.
class SharedMemory {
 public:
  explicit SharedMemory(const Descriptor& file);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  std::uint8_t* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  std::size_t size_;
  std::uint8_t* data_;
};

}  // namespace reel::ipc
