#include "capture/gl/screen_view.hpp"
#include "capture/gl/state_guard.hpp"
#include "capture/gl/surface.hpp"
#include "tools/reel/preload/window_reader.hpp"

namespace reel::preload {
namespace {

class DirectReader final : public WindowReader {
 public:
  DirectReader(std::shared_ptr<GlContext> context, const Parts& parts)
      : context_(std::move(context)), gl_(context_->gl()), parts_(parts) {}
  ~DirectReader() override { discard_spare(); }

  bool capture(Size size) override {
    discard_spare();
    const std::optional<Tick> tick = parts_.intake.due(size, std::nullopt);
    if (!tick) return false;
    const std::optional<Filled> frame = read_frame(size);
    frame ? send(*frame, *tick) : parts_.intake.drop(*tick, &Stats::dropped_converter_busy);
    return frame.has_value();
  }

  bool capture_spare(Size size) override {
    spare_ = read_frame(size);
    return spare_.has_value();
  }

  bool collect_without_gl(Time now) override {
    if (!spare_) return false;
    const std::optional<Tick> tick = parts_.intake.due_after_all(now);
    if (!tick) return true;
    send(*std::exchange(spare_, std::nullopt), *tick);
    if (parts_.recording_state.stats().skipped > 0)
      parts_.recording_state.count(&Stats::skipped, -1);
    return false;
  }

 private:
  struct Filled {
    FrameSender::Buffer buffer;
    PixelFormat format;
  };

  std::optional<Filled> read_frame(Size size) {
    const std::optional<FrameSender::Buffer> buffer = parts_.sender.take(size);
    if (!buffer) return std::nullopt;
    parts_.recording_state.count(&Stats::bytes_read_back,
                                 std::int64_t{4} * size.width * size.height);
    const GlFeatures& features = context_->features();
    return Filled{*buffer,
                  features.es && features.legacy ? read_on_es2(*buffer) : read_guarded(*buffer)};
  }

  void send(const Filled& frame, Tick tick) {
    parts_.intake.admit(tick, frame.buffer.size,
                        [&] { parts_.sender.send(frame.buffer, frame.format, tick); });
    parts_.recording_state.settle(tick);
  }

  void discard_spare() {
    if (spare_) parts_.sender.give_up(spare_->buffer);
    spare_.reset();
  }

  PixelFormat read_guarded(const FrameSender::Buffer& buffer) {
    const bool es = context_->features().es;
    StateGuard guard(*context_);
    if (gl_.BindFramebuffer != nullptr) guard.read_from(0, window_read_buffer(guard));
    if (es || gl_.VERSION_2_1) guard.bind_pack_buffer(0);
    guard.prepare_to_read(GL_UNSIGNED_BYTE);
    return read(buffer);
  }

  // ES 2 has only these two pieces of state that matter, and not the names that StateGuard uses.
  PixelFormat read_on_es2(const FrameSender::Buffer& buffer) {
    const GLint framebuffer = gl_.ES_VERSION_2_0 ? context_->integer(GL_FRAMEBUFFER_BINDING) : 0;
    const GLint alignment = context_->integer(GL_PACK_ALIGNMENT);
    if (framebuffer != 0) gl_.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl_.PixelStorei(GL_PACK_ALIGNMENT, 4);
    const PixelFormat format = read(buffer);
    gl_.PixelStorei(GL_PACK_ALIGNMENT, alignment);
    if (framebuffer != 0) gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return format;
  }

  PixelFormat read(const FrameSender::Buffer& buffer) {
    const bool bgra = prefers_bgra(*context_);
    gl_.ReadPixels(0, 0, buffer.size.width, buffer.size.height, bgra ? GL_BGRA : GL_RGBA,
                   GL_UNSIGNED_BYTE, buffer.pixels);
    return bgra ? PixelFormat::bgra8 : PixelFormat::rgba8;
  }

  std::shared_ptr<GlContext> context_;
  const GladGLContext& gl_;
  Parts parts_;
  std::optional<Filled> spare_;
};

}  // namespace

std::unique_ptr<WindowReader> direct_reader(std::shared_ptr<GlContext> context,
                                            const WindowReader::Parts& parts) {
  return std::make_unique<DirectReader>(std::move(context), parts);
}

}  // namespace reel::preload
