#include "tools/reel/cli/render/digest.hpp"

#include <fmt/format.h>

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/murmur3.h>
}

namespace reel::cli {

Digest::Digest() : state_(av_murmur3_alloc(), av_free) {
  if (!state_) throw std::bad_alloc();
  av_murmur3_init(state_.get());
}

void Digest::add(std::span<const std::byte> bytes) {
  av_murmur3_update(state_.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                    bytes.size());
}

std::string Digest::take() {
  std::uint8_t hash[16];
  av_murmur3_final(state_.get(), hash);
  av_murmur3_init(state_.get());
  return fmt::format("{:02x}", fmt::join(std::span(hash).first(8), ""));
}

}  // namespace reel::cli
