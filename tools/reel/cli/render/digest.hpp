#pragma once

#include <memory>
#include <span>
#include <string>

struct AVMurMur3;

namespace reel::cli {

/// A hash for telling whether two things are the same. It is no defence against forgery.
/// Shard labels and users' saved reports hold its values, so the algorithm must not change.
class Digest {
 public:
  Digest();

  void add(std::span<const std::byte> bytes);

  template <class T>
  void add_value(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>);
    add(std::as_bytes(std::span(&value, 1)));
  }

  /// Sixteen hex digits. The digest then begins anew.
  std::string take();

 private:
  std::shared_ptr<AVMurMur3> state_;
};

}  // namespace reel::cli
