#include <variant>

#include "base/background_thread.hpp"
#include "base/bounded_queue.hpp"
#include "capture/core/frame_staging.hpp"
#include "capture/gl/gl_feed.hpp"
#include "tools/reel/preload/clock/callers.hpp"
#include "tools/reel/preload/window_reader.hpp"

namespace reel::preload {
namespace {

/// Copies frames from the ring's mappings into shared memory, on a worker.
class SharedMemorySink final : public FrameSink {
 public:
  SharedMemorySink(FrameSender& sender, RecordingState& recording_state)
      : sender_(sender), recording_state_(recording_state) {}
  ~SharedMemorySink() override { inbox_.close(); }

  void deliver(Frame frame) override { inbox_.push(std::move(frame)); }
  void confirm(bool intact) override { inbox_.push(Verdict{intact}); }
  void close(Tick /*end*/) override { inbox_.close(); }
  void join() override { thread_.join(); }

 private:
  struct Verdict {
    bool intact;
  };
  struct Copy {
    Tick tick = 0;
    PixelFormat format{};
    std::optional<FrameSender::Buffer> buffer{};
  };

  void run() {
    while (auto message = inbox_.pop()) {
      std::visit([&](auto& content) { take(content); }, *message);
    }
  }

  void take(Frame& frame) {
    Copy copy{frame.tick, view_of(frame.picture).format};
    recording_state_.watch([&] { copy.buffer = copied(frame); });
    frame.lease.release();
    if (frame.provisional) return unconfirmed_.push(Copy(copy));
    send(copy);
  }

  void take(Verdict verdict) {
    const Copy copy = unconfirmed_.pop();
    if (verdict.intact) return send(copy);
    if (copy.buffer) sender_.give_up(*copy.buffer);
  }

  std::optional<FrameSender::Buffer> copied(const Frame& frame) {
    const Picture& picture = frame.picture;
    const std::optional<FrameSender::Buffer> buffer = sender_.take(picture.size);
    if (!buffer) return std::nullopt;
    const Picture slot =
        packed_picture(picture.layout, picture.size, buffer->pixels,
                       std::ptrdiff_t{4} * picture.size.width, RowOrder::bottom_up);
    if (copy_frame(frame, slot)) return buffer;
    sender_.give_up(*buffer);
    recording_state_.drop(frame.tick, &Stats::dropped_abandoned);
    return std::nullopt;
  }

  void send(const Copy& copy) {
    if (!copy.buffer) return recording_state_.drop(copy.tick, &Stats::dropped_converter_busy);
    sender_.send(*copy.buffer, copy.format, copy.tick);
    recording_state_.settle(copy.tick);
  }

  FrameSender& sender_;
  RecordingState& recording_state_;
  BoundedQueue<std::variant<Frame, Verdict>> inbox_{2 * RecordingState::max_in_flight};
  FixedQueue<Copy> unconfirmed_{RecordingState::max_in_flight};
  BackgroundThread thread_{"reel-shim", 0, [this] { run(); }};
};

class RingReader final : public WindowReader {
 public:
  RingReader(const std::shared_ptr<GlContext>& context, const Parts& parts)
      : recording_state_(parts.recording_state),
        has_markers_(context->features().completion_markers && !timing::is_on()),
        sink_(parts.sender, parts.recording_state),
        feed_(context,
              {.scale = parts.config.canvas && !context->features().software,
               .completion_markers = has_markers_},
              parts.intake, parts.recording_state, sink_) {}
  ~RingReader() override { feed_.finish(); }

  bool capture(Size size) override {
    return feed_.capture({.width = size.width, .height = size.height});
  }

  bool capture_spare(Size size) override {
    return has_markers_ && feed_.capture_spare({.width = size.width, .height = size.height});
  }

  bool collect_without_gl(Time now) override {
    return has_markers_ && (feed_.collect_without_gl(now) || recording_state_.in_flight() > 0);
  }

  void flush() override { feed_.flush(); }

 private:
  RecordingState& recording_state_;
  const bool has_markers_;
  SharedMemorySink sink_;
  GlFeed feed_;
};

}  // namespace

std::unique_ptr<WindowReader> ring_reader(const std::shared_ptr<GlContext>& context,
                                          const WindowReader::Parts& parts) {
  return std::make_unique<RingReader>(context, parts);
}

}  // namespace reel::preload
