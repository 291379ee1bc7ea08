#pragma once

#include "base/fork_guard.hpp"
#include "capture/reader/job_ring.hpp"
#include "capture/reader/pool_allocator.hpp"

namespace reel {

/// Takes a reader's requests from GL to their results. Thread: the context's.
class ReadQueue : public ForkGuard {
 public:
  explicit ReadQueue(std::shared_ptr<GlContext> context);

  /// Finishes every request, or fails those that need a context which is not current.
  ~ReadQueue();

  /// Starts a readback. `take` gets the raw pixels, and `finish` what `take` returns.
  /// Throws if the source is bad or a limit is reached.
  template <class Take, class Finish>
  auto request(const Fetch& fetch, Take take, Finish finish, JobNeeds needs) {
    auto job = make_job(std::move(take), std::move(finish), needs);
    submit(fetch, job);
    return handle_of(job);
  }

  /// The same, where `take` gives the result.
  template <class Take>
  auto request(const Fetch& fetch, Take take) {
    return request(fetch, std::move(take), [](auto result) { return result; }, {});
  }

  /// Gives an encoder thread work on `bytes` of pixels that are in memory already.
  template <class Work>
  auto run(std::int64_t bytes, Work work, JobNeeds needs) {
    auto job = make_job([](const RawPixels&) { return true; },
                        [work = std::move(work)](bool) { return work(); }, needs);
    job->needs_gl = false;
    job->weight = link_->backlog.add(bytes);
    workers_.complete(job);
    return handle_of(job);
  }

  /// A result that needs no readback.
  template <class T>
  Pending<T> answer(T result) {
    auto promise = std::allocate_shared<Promise<T>>(PoolAllocator<char>(pool_));
    promise->keep(std::move(result));
    return Pending<T>(promise);
  }

  /// Logs the refusal of a screenshot to a file, and keeps it for `finish`.
  void note_lost_file(const Error& error) { link_->backlog.note_lost_file(error); }

  void next_frame();
  std::uint64_t frame() const { return frame_; }

  /// Waits until no readback is in flight, and a request of `bytes` would find room.
  void make_room(std::int64_t bytes);

  /// Waits for every request.
  Status finish();

 private:
  template <class Take, class Finish>
  auto make_job(Take take, Finish finish, JobNeeds needs) {
    return std::allocate_shared<TypedReadJob<Take, Finish>>(
        PoolAllocator<char>(pool_), link_, needs, std::move(take), std::move(finish));
  }
  template <class Job>
  static auto handle_of(const std::shared_ptr<Job>& job) {
    return Pending<typename Job::Value>(job);
  }

  std::unique_lock<std::mutex> enter();
  template <class Work>
  void move_rings(Work&& work);
  void collect(const ReadJob* awaited = nullptr);
  void poll();
  void drain();
  void abandon();
  void submit(const Fetch& fetch, const std::shared_ptr<ReadJob>& job);
  std::size_t readbacks();

  std::shared_ptr<GlContext> context_;
  std::shared_ptr<ReadLink> link_ = std::make_shared<ReadLink>();
  std::shared_ptr<BlockPool> pool_ = std::make_shared<BlockPool>();
  std::uint64_t frame_ = 0;
  Status health_;  // A failed fence or a lost context ends the reader's use of GL.
  Fetcher fetcher_;
  ReadWorkers workers_;
  // Two, so that a pick neither waits behind a screenshot's buffer nor takes it for four bytes.
  ReadLane small_;
  ReadLane large_;
};

}  // namespace reel
