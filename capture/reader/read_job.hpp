#pragma once

#include <thread>

#include "base/errors.hpp"
#include "base/promise.hpp"
#include "capture/gl/current_context.hpp"
#include "capture/image/unpack.hpp"
#include "capture/reader/request_budget.hpp"

namespace reel {

class ReadJob;

/// What a reader shares with its requests, which may outlive it.
struct ReadLink {
  /// Moves the readbacks on, and waits for the GPU if given a job to wait for. False if the
  /// context is not current. Empty once the reader is gone.
  std::function<bool(const ReadJob* awaited)> pump;
  std::mutex gl_mutex;  // Guards `pump` and what it touches, against a destructor elsewhere.
  std::atomic<std::thread::id> gl_thread;  // The last one known to have the context.
  std::optional<CurrentContext> context;   // Set once, before the first readback.
  Backlog backlog;

  /// True too for a thread that has taken the context over and not yet called the reader.
  bool on_gl_thread();
};

/// What a job needs once its pixels are out of the GL buffer.
struct JobNeeds {
  bool encoder = false;      // Its last step takes long.
  bool writes_file = false;  // The host may well have dropped the handle.
  std::size_t affinity = 0;  // Jobs that share it run on one encoder thread, so in order.
};

/// One request: `take` while the buffer is mapped, then `complete` once that is known to be good.
class ReadJob {
 public:
  ReadJob(std::shared_ptr<ReadLink> link, JobNeeds job_needs)
      : needs(job_needs), link_(std::move(link)) {}
  virtual ~ReadJob() = default;

  virtual void take(const RawPixels& pixels) noexcept = 0;
  virtual void complete() noexcept = 0;

  /// Only the first outcome counts.
  virtual void abort(Error error) noexcept = 0;

  const JobNeeds needs;
  std::int64_t weight = 0;            // In the backlog.
  bool is_large = false;              // Which ring has it.
  std::atomic<bool> needs_gl = true;  // Only the context's thread can move it on.

 protected:
  /// On the context's thread, nobody else will move the job on, so a wait has to.
  /// Returns what is left of the timeout.
  std::optional<Time> drive(std::optional<Time> timeout);

  std::shared_ptr<ReadLink> link_;
  std::atomic<bool> settled_ = false;
};

/// `Take` makes something of the raw pixels, and `Finish` makes the result of that.
template <class Take, class Finish, class Taken = std::invoke_result_t<Take, const RawPixels&>,
          class T = std::invoke_result_t<Finish, Taken>>
class TypedReadJob final : public ReadJob, public Promise<T> {
 public:
  using Value = T;

  TypedReadJob(std::shared_ptr<ReadLink> link, JobNeeds job_needs, Take take, Finish finish)
      : ReadJob(std::move(link), job_needs), take_(std::move(take)), finish_(std::move(finish)) {}

  void take(const RawPixels& pixels) noexcept override {
    Status status = attempt([&] { taken_ = take_(pixels); });
    if (!status) abort(status.error());
  }
  void complete() noexcept override {
    if (!settled_) settle(attempt([&] { return finish_(std::exchange(taken_, {})); }));
  }
  void abort(Error error) noexcept override { settle(std::move(error)); }

  const Result<T>* await(std::optional<Time> timeout) override {
    return Promise<T>::await(drive(timeout));
  }

 private:
  void settle(Result<T> result) noexcept {
    if (settled_.exchange(true)) return;
    if (!result && needs.writes_file) link_->backlog.note_lost_file(result.error());
    link_->backlog.remove(weight, [&] { this->keep(std::move(result)); });
    needs_gl = false;
  }

  Take take_;
  Finish finish_;
  Taken taken_{};
};

}  // namespace reel
