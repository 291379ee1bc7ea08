#include "capture/reader/read_queue.hpp"

#include "capture/core/picture.hpp"

namespace reel {

ReadQueue::ReadQueue(std::shared_ptr<GlContext> context)
    : context_(std::move(context)),
      small_(*context_, workers_, false),
      large_(*context_, workers_, true) {
  link_->pump = [this](const ReadJob* awaited) {
    if (!context_->handle().is_current()) return false;
    attempt(
        [&] { awaited != nullptr ? collect(awaited) : poll(); });  // A failure reaches the jobs.
    return true;
  };
}

ReadQueue::~ReadQueue() {
  const std::lock_guard lock(link_->gl_mutex);
  link_->pump = nullptr;
  if (readbacks() > 0 && !attempt([&] { drain(); })) abandon();
}

std::unique_lock<std::mutex> ReadQueue::enter() {
  std::unique_lock lock(link_->gl_mutex);
  if (context_->handle().is_current()) {
    link_->gl_thread = std::this_thread::get_id();
    if (!link_->context) link_->context = CurrentContext();
  }
  return lock;
}

template <class Work>
void ReadQueue::move_rings(Work&& work) {
  health_.value();
  try {
    work();
  } catch (const Failure& failure) {
    if (failure.code() == ErrorCode::gl) {
      health_ = Error{failure.code(), failure.what()};
      abandon();
    }
    throw;
  }
}

void ReadQueue::collect(const ReadJob* awaited) {
  move_rings([&] {
    context_->require_current();
    StateGuard guard(*context_);
    small_.ring().collect(guard);
    large_.ring().collect(guard);
    if (awaited == nullptr) return;
    ReadbackRing& ring = (awaited->is_large ? large_ : small_).ring();
    while (awaited->needs_gl && !ring.idle()) ring.wait(guard);
  });
}

// Hosts do this in every frame, so it avoids the calls that wait for a threaded driver.
void ReadQueue::poll() {
  if (!small_.ring().can_poll() || !large_.ring().can_poll() || !context_->seems_current()) {
    return collect();
  }
  move_rings([&] {
    small_.ring().poll();
    large_.ring().poll();
  });
}

void ReadQueue::drain() {
  move_rings([&] {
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

void ReadQueue::submit(const Fetch& fetch, const std::shared_ptr<ReadJob>& job) {
  check_size({fetch.source.width, fetch.source.height}, "the source");
  const auto lock = enter();
  collect();
  if (readbacks() >= Reader::max_readbacks) {
    fail(ErrorCode::wrong_state, "{} readbacks are in flight; wait for one, or call finish",
         Reader::max_readbacks);
  }
  const std::int64_t pixels = std::int64_t{fetch.part.size.width} * fetch.part.size.height;
  constexpr int most_small_pixels = 128 * 128;
  ReadLane& lane = pixels > most_small_pixels ? large_ : small_;
  job->weight = link_->backlog.add(pixels * bytes_per_pixel(fetch.format));
  try {
    StateGuard guard(*context_);
    lane.assign(fetcher_.submit(guard, lane.ring(), fetch), job);
  } catch (...) {
    link_->backlog.remove(job->weight, [] {});
    // After a reset in mid-call, GL answers as if the source were bad.
    context_->require_current();
    throw;
  }
  // A software renderer has finished already. A failure here reaches the job.
  if (context_->features().software) attempt([&] { collect(); });
}

void ReadQueue::next_frame() {
  ++frame_;
  const auto lock = enter();
  if (readbacks() > 0 || !context_->handle().is_current()) poll();
  health_.value();
}

void ReadQueue::make_room(std::int64_t bytes) {
  const auto lock = enter();
  drain();
  link_->backlog.wait_for_room(bytes);
}

Status ReadQueue::finish() {
  const auto lock = enter();
  drain();
  link_->backlog.wait_for_room(Reader::max_bytes_in_flight);
  return link_->backlog.take_lost_file();
}

}  // namespace reel
