#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace reel::preload::audio {

/// How a program stores one sample.
struct SampleFormat {
  template <class Bytes>
  float read(const Bytes& first) const {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < size; ++i)
      bits |= std::uint32_t{first[is_big_endian ? i : size - 1 - i]} << (24 - 8 * i);
    if (is_float) return std::bit_cast<float>(bits);
    return static_cast<float>(static_cast<std::int32_t>(is_signed ? bits : bits ^ 1U << 31)) /
           0x1p31F;
  }

  std::size_t size = 0;
  bool is_big_endian = false;
  bool is_float = false;
  bool is_signed = true;
};

}  // namespace reel::preload::audio
