#pragma once

#include <reel/frame.hpp>
#include <reel/result.hpp>

#include <memory>

namespace reel {

/// What is behind a Pending. Only Reel implements it.
template <class T>
class PendingState {
 public:
  virtual ~PendingState() = default;

  /// Waits up to `timeout`, or with none for as long as it takes. Null if the work is not done.
  virtual const Result<T>* await(std::optional<Time> timeout) = 0;
};

/// The result of work that goes on in the background. Copies share it.
/// Dropping the last copy never waits, and the work goes on. Thread: any.
template <class T>
class Pending {
 public:
  explicit Pending(std::shared_ptr<PendingState<T>> state) : state_(std::move(state)) {}
  Pending(const Pending&) = default;
  Pending& operator=(const Pending&) = default;

  /// Never waits.
  bool ready() const { return wait(Time{}); }

  /// Whether the work is done, after waiting up to `timeout` for it.
  bool wait(Time timeout) const { return state_->await(timeout) != nullptr; }

  /// Waits until the work is done. The result lives as long as any copy of this does.
  const Result<T>& result() const& { return *state_->await(std::nullopt); }
  Result<T> result() const&& { return *state_->await(std::nullopt); }

 private:
  std::shared_ptr<PendingState<T>> state_;
};

}  // namespace reel
