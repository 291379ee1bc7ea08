#include "tools/reel/ipc/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace reel::ipc {

Descriptor new_memory_file(std::size_t bytes) {
  const char* failure = "cannot make shared memory";
  // The limit on files counts for these too, and passing it raises a signal that ends the program.
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) {
    throw std::system_error(EFBIG, std::generic_category(),
                            "one frame needs more shared memory than ulimit -f allows");
  }
  Descriptor file(checked(memfd_create("reel-frame", MFD_CLOEXEC | MFD_ALLOW_SEALING), failure));
  checked(ftruncate(file.get(), static_cast<off_t>(bytes)), failure);
  checked(fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK), failure);
  return file;
}

bool cannot_shrink(const Descriptor& file) {
  const int seals = fcntl(file.get(), F_GET_SEALS);
  return seals > 0 && (seals & F_SEAL_SHRINK) != 0;
}

SharedMemory::SharedMemory(const Descriptor& file)
    : size_(checked(lseek(file.get(), 0, SEEK_END), "cannot measure shared memory")),
      data_(static_cast<std::uint8_t*>(
          mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0))) {
  checked(data_ == MAP_FAILED ? -1 : 0, "cannot map shared memory");
}

SharedMemory::~SharedMemory() { munmap(data_, size_); }

}  // namespace reel::ipc
