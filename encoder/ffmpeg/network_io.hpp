#pragma once

#include "base/clock.hpp"
#include "encoder/ffmpeg/ffmpeg_log.hpp"

namespace reel {

/// One connection to a streaming server. No step waits longer than `timeout`.
class NetworkIo final : public AvIo {
 public:
  static constexpr std::chrono::seconds timeout{5};

  /// Connects, or throws.
  explicit NetworkIo(const StreamAddress& address);
  ~NetworkIo();
  NetworkIo(const NetworkIo&) = delete;
  NetworkIo& operator=(const NetworkIo&) = delete;

  /// Call it before each write.
  void restart_timer() { deadline_ = monotonic_now() + timeout; }

  AVIOContext* context() const override { return context_; }
  void rethrow() const override { check(context_->error); }

 private:
  void check(int status) const;

  ScopedLogRedaction redaction_;
  Time deadline_{};
  AVIOContext* context_ = nullptr;
};

}  // namespace reel
