/// @file
/// Waiting for work that runs in the background.
#pragma once

#include <reel/frame.hpp>
#include <reel/result.hpp>

#include <memory>

namespace reel {

/// The shared state behind a Pending. Only Reel implements this class.
template <class T>
class PendingState {
 public:
  /// Does not wait for the work.
  virtual ~PendingState() = default;

  /// Waits up to `timeout`, or without limit if it is empty. Returns null if the work is not done.
  virtual const Result<T>* await(std::optional<Time> timeout) = 0;
};

/// A handle to the result of background work.
///
/// Copies refer to the same work. Destroying the last copy never waits, and the work continues.
/// Thread: any.
template <class T>
class Pending {
 public:
  /// Only Reel uses this constructor.
  explicit Pending(std::shared_ptr<PendingState<T>> state) : state_(std::move(state)) {}

  /// Makes another handle to the same work.
  Pending(const Pending&) = default;

  /// Makes this handle refer to the other handle's work.
  Pending& operator=(const Pending&) = default;

  /// Returns true if the work has succeeded or failed. Never waits.
  bool ready() const { return wait(Time{}); }

  /// Waits up to `timeout`, and returns true if the work has succeeded or failed.
  bool wait(Time timeout) const { return state_->await(timeout) != nullptr; }

  /// Waits until the work is done, and returns its result. The reference is valid as long as any
  /// copy of this handle exists.
  const Result<T>& result() const& { return *state_->await(std::nullopt); }

  /// Waits until the work is done, and returns a copy of its result.
  Result<T> result() const&& { return *state_->await(std::nullopt); }

 private:
  std::shared_ptr<PendingState<T>> state_;
};

}  // namespace reel
