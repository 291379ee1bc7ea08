#include "tools/reel/launch/frame_receiver.hpp"

#include <sys/socket.h>

#include <algorithm>

#include "tools/reel/launch/run_folder.hpp"
#include "tools/reel/launch/running_clock.hpp"

namespace reel::launch {
namespace {

using namespace std::chrono_literals;

std::size_t area_of(const FramePointer& frame) {
  return std::size_t{1} * frame->view.width * frame->view.height;
}

std::shared_ptr<ipc::SharedMemory> mapping_of(const ipc::Descriptor& file) {
  try {
    return ipc::cannot_shrink(file) ? std::make_shared<ipc::SharedMemory>(file) : nullptr;
  } catch (const std::system_error&) {
    return nullptr;
  }
}

bool holds_frame(const ipc::SharedMemory& memory, const ipc::FrameMessage& message) {
  const auto [width, height] = message.size;
  return (message.format == PixelFormat::rgba8 || message.format == PixelFormat::bgra8) &&
         std::min(width, height) >= 1 && std::size_t{4} * width * height <= memory.size();
}

}  // namespace

FrameReceiver::FrameReceiver(const std::filesystem::path& folder, const ipc::PreloadConfig& config)
    : config_(config),
      longest_lead_(std::chrono::ceil<Time>(2.0s / config.rate.per_second())),
      shared_state_memory_(
          new_shared_file(folder / ipc::shared_state_file, sizeof(ipc::SharedState))),
      shared_(new(shared_state_memory_.data()) ipc::SharedState{.config = config}),
      listener_(folder / ipc::frames_socket),
      size_is_known_(config.seed.has_value()) {
  shared_->running_time = started_at_;
}

void FrameReceiver::add_descriptors(std::vector<pollfd>& descriptors) const {
  if (listener_) descriptors.push_back({listener_->descriptor(), POLLIN, 0});
  if (fetcher_) descriptors.push_back({fetcher_->descriptor(), POLLIN, 0});
  if (compositor_) descriptors.push_back({compositor_->descriptor(), POLLIN, 0});
  for (const auto& sender : senders_)
    descriptors.push_back({sender->channel.descriptor(), POLLIN, 0});
}

std::vector<FramePointer> FrameReceiver::receive() {
  if (!listener_) return {};
  while (auto channel = listener_->accept()) add_sender(std::move(*channel));
  shared_->running_time = monotonic_now();
  shared_->suspended_time = suspended_time();
  std::vector<FramePointer> frames;
  std::vector<pid_t> ended;  // One that has closed its descriptors may have connected again.
  std::erase_if(senders_, [&](const std::shared_ptr<Sender>& sender) {
    while (FramePointer frame = next_from(sender)) frames.push_back(std::move(frame));
    if (sender->channel.ended()) ended.push_back(sender->channel.peer());
    return sender->channel.ended();
  });
  for (const pid_t process : ended) {
    const auto is_its = [&](const auto& sender) { return sender->channel.peer() == process; };
    if (std::ranges::none_of(senders_, is_its)) shared_->main_window.resign(process);
  }
  if (FramePointer frame = fetched_frame()) frames.push_back(std::move(frame));
  if (compositor_) frames = compositor_->compose(std::move(frames));
  const bool has_no_more_ticks = compositor_ && config_.seed && senders_.empty();
  if (FramePointer last = has_no_more_ticks ? compositor_->flush() : nullptr)
    frames.push_back(std::move(last));
  return size_is_known_ ? std::move(frames) : once_size_is_known(std::move(frames));
}

// On a virtual clock, the window is not looked at again after the program's end.
bool FrameReceiver::has_senders() const {
  return !senders_.empty() || (compositor_ && compositor_->has_window() && !config_.seed);
}

FramePointer FrameReceiver::next_from(const std::shared_ptr<Sender>& sender) {
  ipc::FrameMessage message;
  while (auto received = sender->channel.receive(std::as_writable_bytes(std::span(&message, 1)))) {
    // A program that has gone wrong can send anything.
    if (received->bytes != sizeof(message) || !received->is_whole ||
        message.slot >= ipc::slot_count)
      continue;
    message.tick = ipc::usable_tick(message.tick);
    message.time =
        std::clamp(running_time_at(message.time), started_at_, monotonic_now() + longest_lead_);
    std::shared_ptr<ipc::SharedMemory>& memory = sender->slots[message.slot];
    if (received->attachment) memory = mapping_of(received->attachment);
    if (message.kind == ipc::FrameMessage::Kind::memory) continue;
    if (message.kind != ipc::FrameMessage::Kind::pixels) {
      ask_x_server(message, sender->channel.peer());
      continue;
    }
    if (!memory || !holds_frame(*memory, message)) continue;

    const auto [width, height] = message.size;
    message.gamma.apply(memory->data(), std::size_t{1} * width * height,
                        message.format == PixelFormat::bgra8);
    const FrameView view{memory->data(), width, height, 0, message.format, RowOrder::bottom_up};
    return {new SharedFrame{view, message.time, message.tick, message.x_window, message.takeover},
            [sender, memory, slot = message.slot](SharedFrame* frame) {
              sender->channel.send(std::as_bytes(std::span(&slot, 1)));
              delete frame;
            }};
  }
  return nullptr;
}

void FrameReceiver::ask_x_server(const ipc::FrameMessage& message, pid_t process) {
  // Not sooner: to connect may start Xwayland, which a program on Wayland has no use for.
  if (connect_) fetcher_.emplace(std::exchange(connect_, nullptr));
  if (fetcher_) fetcher_->request(message, process);
}

FramePointer FrameReceiver::fetched_frame() {
  if (!fetcher_) return nullptr;
  const auto [frame, swapped_at] = fetcher_->take();
  // After a newer swap it could be that one's picture, or come after it.
  if (!frame || swapped_at != shared_->main_window.last_swap()) return nullptr;
  ++shared_->fetched;
  return frame;
}

// The first frame sets the video's size, and may be from a smaller window that swapped first, or
// from one that has not reached its size yet. On a virtual clock, real time must decide nothing.
std::vector<FramePointer> FrameReceiver::once_size_is_known(std::vector<FramePointer> frames) {
  constexpr std::size_t enough = 3;
  for (FramePointer& frame : frames) {
    const bool may_change = !first_frames_.empty() && first_frames_.size() < enough;
    if (may_change && area_of(frame) > area_of(first_frames_.front()))
      shared_->replaced += std::exchange(first_frames_, {}).size();
    first_frames_.push_back(std::move(frame));
  }
  size_is_known_ =
      !first_frames_.empty() && (first_frames_.size() >= enough || senders_.empty() ||
                                 monotonic_now() - first_frames_.front()->time > 300ms);
  return size_is_known_ ? std::exchange(first_frames_, {}) : std::vector<FramePointer>{};
}

void FrameReceiver::close() {
  listener_.reset();
  fetcher_.reset();
  compositor_.reset();
  first_frames_.clear();
  // Frames that are still held keep their sender alive.
  for (const auto& sender : senders_) shutdown(sender->channel.descriptor(), SHUT_RDWR);
  senders_.clear();
}

}  // namespace reel::launch
