#include "tools/reel/preload/frame_sender.hpp"

#include <algorithm>

namespace reel::preload {

// The lowest is taken, so that only as many slots get memory as are needed at once.
FrameSender::Slot* FrameSender::free_slot() {
  ipc::SlotNumber freed = 0;
  while (channel_.receive(std::as_writable_bytes(std::span(&freed, 1)))) {
    if (freed < slots_.size()) slots_[freed].busy = false;
  }
  if (channel_.ended()) connected_ = false;
  auto* const found = std::ranges::find(slots_, false, &Slot::busy);
  return connected_ && found != slots_.end() ? found : nullptr;
}

std::optional<FrameSender::Buffer> FrameSender::take(Size size) {
  Slot* slot = free_slot();
  for (; slot == nullptr && config_.offline && connected_; slot = free_slot()) channel_.wait();
  if (slot == nullptr) return std::nullopt;

  const std::size_t bytes = std::size_t{4} * size.width * size.height;
  if (!slot->memory || slot->memory->size() < bytes) {
    slot->unsent_file = ipc::new_memory_file(bytes);
    slot->memory.emplace(slot->unsent_file);
  }
  slot->busy = true;
  return Buffer{static_cast<ipc::SlotNumber>(slot - slots_.data()), size, slot->memory->data()};
}

void FrameSender::give_back(const std::optional<Buffer>& buffer) {
  if (buffer) slots_[buffer->slot].busy = false;
}

void FrameSender::send(const Filled& frame, RecordingState& state) {
  const auto& [buffer, format, tick, virtual_tick] = frame;
  if (!buffer) return state.drop(*tick, &Stats::dropped_converter_busy);
  const ipc::Descriptor file = std::move(slots_[buffer->slot].unsent_file);
  // The socket has room for far more messages than there are slots.
  if (!post({buffer->slot, format, buffer->size, moment_of(*tick), virtual_tick}, file.get()))
    connected_ = false;
  state.end_frame(*tick);
}

void FrameSender::ask_to_watch(std::uint32_t x_window) {
  post({.kind = ipc::FrameMessage::Kind::watch, .x_window = x_window});
}

void FrameSender::ask_to_fetch(std::uint32_t x_window, Size size, Tick tick, Time swapped_at) {
  post({.size = size,
        .time = moment_of(tick),
        .kind = ipc::FrameMessage::Kind::fetch,
        .x_window = x_window,
        .swapped_at = swapped_at});
}

bool FrameSender::post(const ipc::FrameMessage& message, int file) {
  return channel_.send(std::as_bytes(std::span(&message, 1)), file);
}

void FrameSender::disconnect() {
  connected_ = false;
  channel_.close();
  for (Slot& slot : slots_) slot.memory.reset();
}

}  // namespace reel::preload
