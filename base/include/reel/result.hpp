/// @file
/// How the C++ functions report errors.
#pragma once

#include <reel/c/base.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace reel {

/// The kind of an error. The values are those of the C statuses.
enum class ErrorCode : std::int32_t {
  invalid_argument = REEL_ERROR_INVALID_ARGUMENT,  ///< A setting or an argument is bad.
  wrong_state = REEL_ERROR_WRONG_STATE,            ///< The call is not possible now.
  unsupported = REEL_ERROR_UNSUPPORTED,            ///< The driver or FFmpeg lacks a feature.
  gl = REEL_ERROR_GL,            ///< The driver failed, or the context or device was lost.
  encoder = REEL_ERROR_ENCODER,  ///< The encoder failed.
  io = REEL_ERROR_IO,            ///< A file cannot be created or written.
  system = REEL_ERROR_SYSTEM,    ///< Memory or threads ran out, or a callback threw.
};

/// The reason why a call failed.
struct Error {
  ErrorCode code = ErrorCode::system;  ///< The kind of error.
  std::string message{};               ///< Says what was asked, why it failed and what to do.
};

/// The exception that a Result throws when you ask for its value and it holds an error. No other
/// public function throws.
class REEL_API Failure : public std::runtime_error {
 public:
  /// Makes an exception whose `what()` is the error's message.
  explicit Failure(const Error& error) : std::runtime_error(error.message), code_(error.code) {}

  /// Returns the kind of error.
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

template <class T>
class Result;

/// The result of a call that returns no value: either success or an Error.
template <>
class Result<void> {
 public:
  /// Makes a successful result.
  Result() = default;

  /// Makes a failed result.
  Result(Error error) : error_(std::move(error)) {}

  /// Returns true if the call succeeded.
  bool ok() const { return !error_; }

  /// Returns ok().
  explicit operator bool() const { return ok(); }

  /// Returns the error. Call it only if ok() is false.
  const Error& error() const { return *error_; }

  /// Throws Failure if the result holds an error. In a build without exceptions, it aborts instead.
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

// Xlib has a macro named Status, so the public headers always write Result<void>.
#ifndef Status
/// A short name for `Result<void>`. It is left out if `Status` is a macro, as it is in Xlib.
using Status = Result<void>;
#endif

/// The result of a call that returns a value: either the value or an Error.
///
/// Test the result and read error(), or call value(), which throws Failure if there is an error. In
/// a build without exceptions, value() aborts instead. References live as long as the result.
template <class T>
class [[nodiscard]] Result {
 public:
  /// Makes a successful result.
  Result(T value) : value_(std::move(value)) {}

  /// Makes a failed result.
  Result(Error error) : status_(std::move(error)) {}

  /// Returns true if the result holds a value.
  bool ok() const { return status_.ok(); }

  /// Returns ok().
  explicit operator bool() const { return ok(); }

  /// Returns the error. Call it only if ok() is false.
  const Error& error() const { return status_.error(); }

  /// Returns the value, or throws Failure.
  T& value() & { return status_.value(), *value_; }

  /// Returns the value, or throws Failure.
  const T& value() const& { return status_.value(), *value_; }

  /// Moves the value out, or throws Failure.
  T value() && { return std::move(value()); }

  /// Gives access to the value's members, or throws Failure.
  T* operator->() { return &value(); }

  /// Gives access to the value's members, or throws Failure.
  const T* operator->() const { return &value(); }

 private:
  Result<void> status_;
  std::optional<T> value_;
};

}  // namespace reel
