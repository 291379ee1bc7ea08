#include "tests/fuzz/fake_server.hpp"

#include "encoder/ffmpeg/av.hpp"

namespace reel::test {
namespace {

// In pieces, so that headers and bodies are split between reads.
int read_from_server(void*, std::uint8_t* bytes, int count) {
  if (fake_server.unread.empty()) return fake_server.silences-- > 0 ? AVERROR(EAGAIN) : AVERROR_EOF;
  const std::size_t taken =
      fake_server.unread.copy(reinterpret_cast<char*>(bytes), std::min(count, 389));
  fake_server.unread.erase(0, taken);
  return static_cast<int>(taken);
}

int write_to_server(void*, AvioBytes bytes, int count) {
  fake_server.writes.emplace_back(reinterpret_cast<const char*>(bytes), count);
  return count;
}

}  // namespace

extern "C" int __wrap_avio_open2(AVIOContext** context, const char*, int, const AVIOInterruptCB*,
                                 AVDictionary**) {
  if (fake_server.answers.empty()) return AVERROR(ECONNREFUSED);
  fake_server.unread = std::move(fake_server.answers.front());
  fake_server.answers.pop_front();
  *context = avio_alloc_context(nullptr, 0, 1, nullptr, read_from_server, write_to_server, nullptr);
  return 0;
}

extern "C" int __wrap_avio_closep(AVIOContext** context) {
  avio_context_free(context);
  return 0;
}

}  // namespace reel::test
