#include "capture/gl/screen_view.hpp"
#include "capture/gl/state_guard.hpp"
#include "capture/gl/surface.hpp"
#include "tools/shim/window_reader.hpp"

namespace reel::shim {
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
    if (parts_.ledger.stats().skipped > 0) parts_.ledger.count(&Stats::skipped, -1);
    return false;
  }

 private:
  struct Filled {
    FrameSender::Parcel parcel;
    PixelFormat format;
  };

  std::optional<Filled> read_frame(Size size) {
    const std::optional<FrameSender::Parcel> parcel = parts_.sender.take(size);
    if (!parcel) return std::nullopt;
    parts_.ledger.count(&Stats::bytes_read_back, std::int64_t{4} * size.width * size.height);
    const GlFeatures& features = context_->features();
    return Filled{*parcel,
                  features.es && features.legacy ? read_on_es2(*parcel) : read_guarded(*parcel)};
  }

  void send(const Filled& frame, Tick tick) {
    parts_.intake.admit(tick, frame.parcel.size,
                        [&] { parts_.sender.send(frame.parcel, frame.format, tick); });
    parts_.ledger.settle(tick);
  }

  void discard_spare() {
    if (spare_) parts_.sender.give_up(spare_->parcel);
    spare_.reset();
  }

  PixelFormat read_guarded(const FrameSender::Parcel& parcel) {
    const bool es = context_->features().es;
    StateGuard guard(*context_);
    if (gl_.BindFramebuffer != nullptr) guard.read_from(0, window_read_buffer(guard));
    if (es || gl_.VERSION_2_1) guard.bind_pack_buffer(0);
    guard.prepare_to_read(GL_UNSIGNED_BYTE);
    return read(parcel);
  }

  // ES 2 has only these two pieces of state that matter, and not the names that StateGuard uses.
  PixelFormat read_on_es2(const FrameSender::Parcel& parcel) {
    const GLint framebuffer = gl_.ES_VERSION_2_0 ? context_->integer(GL_FRAMEBUFFER_BINDING) : 0;
    const GLint alignment = context_->integer(GL_PACK_ALIGNMENT);
    if (framebuffer != 0) gl_.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl_.PixelStorei(GL_PACK_ALIGNMENT, 4);
    const PixelFormat format = read(parcel);
    gl_.PixelStorei(GL_PACK_ALIGNMENT, alignment);
    if (framebuffer != 0) gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return format;
  }

  PixelFormat read(const FrameSender::Parcel& parcel) {
    const bool bgra = prefers_bgra(*context_);
    gl_.ReadPixels(0, 0, parcel.size.width, parcel.size.height, bgra ? GL_BGRA : GL_RGBA,
                   GL_UNSIGNED_BYTE, parcel.pixels);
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

}  // namespace reel::shim
