#include <variant>

#include "capture/core/bounded_queue.hpp"
#include "capture/core/frame_staging.hpp"
#include "capture/core/worker.hpp"
#include "capture/gl/gl_feed.hpp"
#include "tools/shim/clock/callers.hpp"
#include "tools/shim/window_reader.hpp"

namespace reel::shim {
namespace {

/// Copies frames from the ring's mappings into shared memory, on a worker.
class SharedMemorySink final : public FrameSink {
 public:
  SharedMemorySink(FrameSender& sender, Ledger& ledger) : sender_(sender), ledger_(ledger) {}
  ~SharedMemorySink() override { inbox_.close(); }

  void deliver(Frame frame) override { inbox_.push(std::move(frame)); }
  void confirm(bool intact) override { inbox_.push(Verdict{intact}); }
  void close(Tick /*end*/) override { inbox_.close(); }
  void join() override { worker_.join(); }

 private:
  struct Verdict {
    bool intact;
  };
  struct Copy {
    Tick tick = 0;
    PixelFormat format{};
    std::optional<FrameSender::Parcel> parcel{};
  };

  void run() {
    while (auto message = inbox_.pop()) {
      std::visit([&](auto& content) { take(content); }, *message);
    }
  }

  void take(Frame& frame) {
    Copy copy{frame.tick, view_of(frame.picture).format};
    ledger_.watch([&] { copy.parcel = copied(frame); });
    frame.lease.release();
    if (frame.provisional) return unconfirmed_.push(Copy(copy));
    send(copy);
  }

  void take(Verdict verdict) {
    const Copy copy = unconfirmed_.pop();
    if (verdict.intact) return send(copy);
    if (copy.parcel) sender_.give_up(*copy.parcel);
  }

  std::optional<FrameSender::Parcel> copied(const Frame& frame) {
    const Picture& picture = frame.picture;
    const std::optional<FrameSender::Parcel> parcel = sender_.take(picture.size);
    if (!parcel) return std::nullopt;
    const Picture slot =
        packed_picture(picture.layout, picture.size, parcel->pixels,
                       std::ptrdiff_t{4} * picture.size.width, RowOrder::bottom_up);
    if (copy_frame(frame, slot)) return parcel;
    sender_.give_up(*parcel);
    ledger_.drop(frame.tick, &Stats::dropped_abandoned);
    return std::nullopt;
  }

  void send(const Copy& copy) {
    if (!copy.parcel) return ledger_.drop(copy.tick, &Stats::dropped_converter_busy);
    sender_.send(*copy.parcel, copy.format, copy.tick);
    ledger_.settle(copy.tick);
  }

  FrameSender& sender_;
  Ledger& ledger_;
  BoundedQueue<std::variant<Frame, Verdict>> inbox_{2 * Ledger::max_in_flight};
  FixedQueue<Copy> unconfirmed_{Ledger::max_in_flight};
  Worker worker_{"reel-shim", 0, [this] { run(); }};
};

class RingReader final : public WindowReader {
 public:
  RingReader(const std::shared_ptr<GlContext>& context, const Parts& parts)
      : ledger_(parts.ledger),
        has_markers_(context->features().completion_markers && !timing::is_on()),
        sink_(parts.sender, parts.ledger),
        feed_(context,
              {.scale = parts.orders.canvas && !context->features().software,
               .completion_markers = has_markers_},
              parts.intake, parts.ledger, sink_) {}
  ~RingReader() override { feed_.finish(); }

  bool capture(Size size) override {
    return feed_.capture({.width = size.width, .height = size.height});
  }

  bool capture_spare(Size size) override {
    return has_markers_ && feed_.capture_spare({.width = size.width, .height = size.height});
  }

  bool collect_without_gl(Time now) override {
    return has_markers_ && (feed_.collect_without_gl(now) || ledger_.in_flight() > 0);
  }

  void flush() override { feed_.flush(); }

 private:
  Ledger& ledger_;
  const bool has_markers_;
  SharedMemorySink sink_;
  GlFeed feed_;
};

}  // namespace

std::unique_ptr<WindowReader> ring_reader(const std::shared_ptr<GlContext>& context,
                                          const WindowReader::Parts& parts) {
  return std::make_unique<RingReader>(context, parts);
}

}  // namespace reel::shim
