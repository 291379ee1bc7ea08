#include "capture/reader/read_queue.hpp"

#include "capture/core/picture.hpp"

namespace reel {

ReadQueue::ReadQueue(std::shared_ptr<GlContext> context)
    : context_(std::move(context)),
      small_(*context_, threads_, false),
      large_(*context_, threads_, true) {
  shared_->poll_readbacks = [this](const ReadJob* awaited) {
    if (!context_->handle().is_current()) return false;
    attempt([&] { collect(awaited, awaited == nullptr); });  // A failure reaches the jobs.
    return true;
  };
}

ReadQueue::~ReadQueue() {
  const std::lock_guard lock(shared_->gl_mutex);
  shared_->poll_readbacks = nullptr;
  if (readbacks() > 0 && !attempt([&] { drain(); })) abandon();
}

std::unique_lock<std::mutex> ReadQueue::lock_gl() {
  std::unique_lock lock(shared_->gl_mutex);
  if (context_->handle().is_current()) {
    shared_->gl_thread = std::this_thread::get_id();
    if (!shared_->context) shared_->context = CurrentContext();
  }
  return lock;
}

template <class Work>
void ReadQueue::with_gl_failure_check(Work&& work) {
  gl_status_.value();
  try {
    work();
  } catch (const Failure& failure) {
    if (failure.code() == ErrorCode::gl) {
      gl_status_ = Error{failure.code(), failure.what()};
      abandon();
    }
    throw;
  }
}

void ReadQueue::collect(const ReadJob* awaited, bool is_routine) {
  with_gl_failure_check([&] {
    // Hosts poll in every frame, so that avoids the calls that wait for a threaded driver.
    const bool is_poll_enough = is_routine && small_.ring().can_poll() &&
                                large_.ring().can_poll() && context_->seems_current();
    if (!is_poll_enough) context_->require_current();
    StateGuard guard(*context_);
    small_.ring().collect(guard);
    large_.ring().collect(guard);
    if (awaited == nullptr) return;
    ReadbackRing& ring = (awaited->is_large ? large_ : small_).ring();
    while (awaited->needs_gl && !ring.idle()) ring.wait(guard);
  });
}

void ReadQueue::drain() {
  with_gl_failure_check([&] {
    context_->require_current();
    StateGuard guard(*context_);
    small_.ring().drain(guard);
    large_.ring().drain(guard);
  });
}

void ReadQueue::abandon() {
  small_.ring().abandon();
  large_.ring().abandon();
}

std::size_t ReadQueue::readbacks() {
  return small_.ring().pending() + small_.ring().lent() + large_.ring().pending() +
         large_.ring().lent();
}

void ReadQueue::submit(const ReadbackSpec& spec, const std::shared_ptr<ReadJob>& job) {
  check_size({spec.source.width, spec.source.height}, "the source");
  const auto lock = lock_gl();
  collect();
  if (readbacks() >= Reader::max_readbacks) {
    fail(ErrorCode::wrong_state, "{} readbacks are in flight; wait for one, or call finish",
         Reader::max_readbacks);
  }
  const std::int64_t pixels = std::int64_t{spec.part.size.width} * spec.part.size.height;
  constexpr int max_small_pixels = 128 * 128;
  JobRing& job_ring = pixels > max_small_pixels ? large_ : small_;
  job->reserved_bytes = shared_->budget.reserve(pixels * bytes_per_pixel(spec.format));
  try {
    StateGuard guard(*context_);
    job_ring.assign(submitter_.submit(guard, job_ring.ring(), spec), job);
  } catch (...) {
    shared_->budget.release(job->reserved_bytes, [] {});
    // After a reset in mid-call, GL answers as if the source were bad.
    context_->require_current();
    throw;
  }
  // A software renderer has finished already. A failure here reaches the job.
  if (context_->features().software) attempt([&] { collect(); });
}

void ReadQueue::next_frame() {
  ++frame_;
  const auto lock = lock_gl();
  if (readbacks() > 0 || !context_->handle().is_current()) collect(nullptr, true);
  gl_status_.value();
}

void ReadQueue::wait_for_capacity(std::int64_t bytes) {
  const auto lock = lock_gl();
  drain();
  shared_->budget.wait_until_fits(bytes);
}

Status ReadQueue::finish() {
  const auto lock = lock_gl();
  drain();
  shared_->budget.wait_until_fits(Reader::max_bytes_in_flight);
  return shared_->budget.take_file_error();
}

}  // namespace reel
