#include "capture/reader/reader_threads.hpp"

#include <algorithm>

#include "base/system.hpp"
#include "capture/core/guarded_copy.hpp"

namespace reel {
namespace {

constexpr const char* context_lost_message = "the GL context went away during the readback";

}  // namespace

ReaderThreads::ReaderThreads()
    : copier_("reel-read", 0, [this](MappedJob mapped) { copy_and_unpack(std::move(mapped)); }) {
  for (int left = std::clamp(os::usable_cores() / 2, 1, 4); left > 0; --left) {
    encoders_.emplace_back("reel-picture", 5,
                           [](const std::shared_ptr<ReadJob>& job) { job->complete(); });
  }
}

// The host cannot destroy its context during a call of its own, but it can while the copier reads.
void ReaderThreads::copy_and_unpack(MappedJob mapped) {
  if (!mapped.lease.may_vanish() || !mapped.lease.readable()) return unpack_now(std::move(mapped));
  RawPixels& raw = mapped.pixels;
  const std::size_t bytes = std::size_t{1} * raw.pixel_bytes() * raw.size.width * raw.size.height;
  const Status copied = attempt([&] {
    copy_.resize(bytes);
    if (!guarded_copy(raw.data, copy_.data(), bytes) || !mapped.lease.is_intact())
      fail(ErrorCode::gl, context_lost_message);
  });
  if (!copied) return mapped.job->abort(copied.error());
  raw.data = copy_.data();
  unpack_now(std::move(mapped));
}

void ReaderThreads::unpack_now(MappedJob mapped) {
  if (mapped.lease.readable()) mapped.job->read_pixels(mapped.pixels);
  if (!mapped.lease.readable()) return mapped.job->abort({ErrorCode::gl, context_lost_message});
  mapped.lease.release();
  if (!mapped.provisional) complete(std::move(mapped.job));
}

void ReaderThreads::complete(std::shared_ptr<ReadJob> job) {
  if (!job->options.uses_encoder_thread) return job->complete();
  auto& encoder = encoders_[job->options.thread_key % encoders_.size()];
  encoder.queue.push(std::move(job));
}

}  // namespace reel
