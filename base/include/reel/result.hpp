#pragma once

#include <reel/c/base.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace reel {

enum class ErrorCode : std::int32_t {
  invalid_argument = REEL_ERROR_INVALID_ARGUMENT,
  wrong_state = REEL_ERROR_WRONG_STATE,
  unsupported = REEL_ERROR_UNSUPPORTED,
  gl = REEL_ERROR_GL,
  encoder = REEL_ERROR_ENCODER,
  io = REEL_ERROR_IO,
  system = REEL_ERROR_SYSTEM,
};

struct Error {
  ErrorCode code = ErrorCode::system;
  std::string message{};  ///< What was asked, why it failed and what to do.
};

/// What `Result::value` throws. No other public function throws.
class REEL_API Failure : public std::runtime_error {
 public:
  explicit Failure(const Error& error) : std::runtime_error(error.message), code_(error.code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

template <class T>
class Result;

/// Success, or the reason for a failure.
template <>
class Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  bool ok() const { return !error_; }
  explicit operator bool() const { return ok(); }

  /// Only for a result that is not ok.
  const Error& error() const { return *error_; }

  /// Throws `Failure` if the result is not ok, or aborts in a build without exceptions.
  void value() const {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    if (error_) throw Failure(*error_);
#else
    if (error_) std::terminate();
#endif
  }

 private:
  std::optional<Error> error_;
};

// Xlib has a macro of this name, so the public headers spell the type out.
#ifndef Status
using Status = Result<void>;
#endif

/// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : status_(std::move(error)) {}

  bool ok() const { return status_.ok(); }
  explicit operator bool() const { return ok(); }

  /// Only for a result that is not ok.
  const Error& error() const { return status_.error(); }

  /// Throws `Failure` if there is no value.
  T& value() & { return status_.value(), *value_; }
  const T& value() const& { return status_.value(), *value_; }
  T value() && { return std::move(value()); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  Result<void> status_;
  std::optional<T> value_;
};

}  // namespace reel
