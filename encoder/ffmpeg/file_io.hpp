#pragma once

#include <exception>

#include "base/file.hpp"
#include "encoder/ffmpeg/av.hpp"

namespace reel {

/// Owns an AVIOContext that calls Reel's own functions.
class CallbackIo : public AvIo {
 public:
  CallbackIo(const CallbackIo&) = delete;
  CallbackIo& operator=(const CallbackIo&) = delete;

  AVIOContext* context() const final { return context_; }

 protected:
  /// Each gets `self`. Without `write`, the context is for reading.
  struct Callbacks {
    int (*read)(void* self, std::uint8_t* bytes, int count) = nullptr;
    int (*write)(void* self, AvioBytes bytes, int count) = nullptr;
    std::int64_t (*seek)(void* self, std::int64_t offset, int whence) = nullptr;
  };
  static constexpr int buffer_size = 256 * 1024;

  CallbackIo(void* self, const Callbacks& callbacks);
  ~CallbackIo();

 private:
  AVIOContext* context_ = nullptr;
};

/// Lets libavformat read or write a File, so that it never sees a path to mistake for a protocol.
class FileIo final : public CallbackIo {
 public:
  enum class Direction { read, write };

  FileIo(File& file, Direction direction);

  /// Goes on in another file. Flush first.
  void switch_to(File& file) { file_ = &file; }

  void rethrow() const override {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static Callbacks callbacks_for(const File& file, Direction direction);
  template <class Call>
  static std::int64_t forward(void* self, Call call);

  File* file_;
  std::exception_ptr failure_;
};

}  // namespace reel
