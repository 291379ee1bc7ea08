#include "base/errors.hpp"

#include <new>

namespace reel {

Error current_error() noexcept {
  try {
    try {
      throw;
    } catch (const Failure& failure) {
      return {failure.code(), failure.what()};
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& exception) {
      return {ErrorCode::system, exception.what()};
    } catch (...) {
      return {ErrorCode::system, "a callback threw something that is not a std::exception"};
    }
  } catch (...) {
    return {ErrorCode::system, "out of memory"};  // Short enough to need no allocation.
  }
}

}  // namespace reel
