#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "capture/core/pacer.hpp"
#include "tools/bench/fence.hpp"
#include "tools/bench/machine.hpp"
#include "tools/bench/peers/peer.hpp"

namespace reel::bench {
namespace {

// The least that reading frames in real time can cost: RGBA into a ring of pixel buffers, with no
// copy, no conversion and no encoder. A call with no frame due makes no GL call.
class BareReadback final : public Peer {
 public:
  explicit BareReadback(const RecordingSpec& job) : size_(job.size), pacer_(job.fps) {
    // With data, so that no page is first touched during a read.
    const std::vector<std::uint8_t> zeros(bytes_);
    for (Slot& slot : ring_) {
      glBindBuffer(GL_PIXEL_PACK_BUFFER, slot.buffer);
      if (persistent_) {
        constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        glBufferStorage(GL_PIXEL_PACK_BUFFER, bytes_, zeros.data(), access | GL_CLIENT_STORAGE_BIT);
        map(slot, access);
      } else {
        glBufferData(GL_PIXEL_PACK_BUFFER, bytes_, zeros.data(), GL_STREAM_READ);
      }
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  }

  void record(const SourceFrame& input) override {
    const Time now = monotonic_now();
    if (!first_call_) first_call_ = now;
    // Reel's own pacer, so that both read the same frames.
    const std::optional<Tick> tick = pacer_.offer(now - *first_call_);
    if (!tick) return;
    pacer_.take(*tick);
    collect();
    if (stats_.captured - stats_.encoded == ring_.size()) {
      ++stats_.dropped;
    } else {
      read(input.framebuffer);
    }
  }

  // With no video to check, the last readback must equal its framebuffer.
  void finish() override {
    glFinish();
    collect();
    RgbaImage expected(size_);
    expected.read(last_framebuffer_);
    const void* last = slot_for(stats_.captured - 1).mapping;
    if (!last || std::memcmp(last, expected.data(), expected.bytes()) != 0) {
      throw std::runtime_error("the last readback is not the last frame drawn");
    }
  }

  /// `encoded` counts the frames that have arrived in memory.
  std::optional<Stats> stats() const override { return stats_; }

 private:
  struct Slot {
    GlName<glGenBuffers, glDeleteBuffers> buffer;
    const void* mapping = nullptr;
    Fence fence;
  };

  Slot& slot_for(std::uint64_t frame) { return ring_[frame % ring_.size()]; }

  void map(Slot& slot, GLbitfield access) const {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, slot.buffer);
    slot.mapping = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes_, access);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (!slot.mapping) throw std::runtime_error("cannot map a pixel buffer");
  }

  void collect() {
    for (; stats_.encoded < stats_.captured; ++stats_.encoded) {
      Slot& slot = slot_for(stats_.encoded);
      if (!has_signalled(slot.fence)) return;
      slot.fence.reset();
      if (!persistent_) map(slot, GL_MAP_READ_BIT);
    }
  }

  void read(GLuint framebuffer) {
    Slot& slot = slot_for(stats_.captured++);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, slot.buffer);
    if (!persistent_ && std::exchange(slot.mapping, nullptr)) glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    read_rgba(framebuffer, size_, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    slot.fence = insert_fence();  // The game's swap flushes it.
    last_framebuffer_ = framebuffer;
    stats_.bytes_read_back += bytes_;
  }

  Size size_;
  GLsizeiptr bytes_ = GLsizeiptr{4} * size_.width * size_.height;
  bool persistent_ = has_gl_extension("GL_ARB_buffer_storage");
  std::array<Slot, 4> ring_;
  Pacer pacer_;
  std::optional<Time> first_call_;
  GLuint last_framebuffer_ = 0;
  Stats stats_{};
};

}  // namespace

const PeerKind bare_readback{"bare readback", start_peer<BareReadback>};

}  // namespace reel::bench
