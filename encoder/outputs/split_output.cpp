#include "encoder/outputs/split_output.hpp"

#include <algorithm>

#include "base/log.hpp"

namespace reel {

SplitOutput::SplitOutput(FileOptions options, SplitRule rule, SinkHost& host)
    : options_(std::move(options)),
      rule_(rule),
      host_(host),
      part_(std::make_unique<FileOutput>(options_, host)) {}

void SplitOutput::begin(const Streams& streams, Time origin) {
  streams_ = streams;
  part_start_ = origin;
  part_->begin(streams, origin);
}

void SplitOutput::write(const Packet& packet) {
  if (packet.is_video_keyframe()) {
    largest_group_ = std::max(largest_group_, std::exchange(group_bytes_, 0));
    if (should_split_at(packet.time) && part_bytes_ > 0) split_at(packet.time);
  }
  constexpr std::int64_t container_overhead = 64;
  const std::int64_t bytes = static_cast<std::int64_t>(packet.bytes) + container_overhead;
  group_bytes_ += bytes;
  part_bytes_ += bytes;
  part_->write(packet);
}

bool SplitOutput::should_split_at(Time time) {
  const auto period_of = [&](Time moment) {
    return (moment + std::chrono::microseconds(100)) / rule_.interval;
  };
  const bool by_time = rule_.interval > Time{} && period_of(time) > period_of(part_start_);
  // The next group is not known yet, so room is kept for one larger than any so far.
  const bool by_size = rule_.bytes && part_bytes_ + largest_group_ * 5 / 4 > *rule_.bytes;
  return host_.take_split_request(time) || by_time || by_size;
}

void SplitOutput::split_at(Time time) {
  part_start_ = time;
  part_bytes_ = 0;
  Result<std::unique_ptr<FileOutput>> next = attempt([&] { return claim_next_part(); });
  if (!next) return log(LogLevel::warning, "the file is not split: {}", next.error().message);
  finisher_.join();
  const std::shared_ptr<FileOutput> full = std::exchange(part_, std::move(next).value());
  finisher_ = BackgroundThread("reel-finish", 0, [this, full] {
    const Status finished = attempt([&] { full->finish(); });
    if (last_part_.ok()) last_part_ = finished;
  });
  part_->begin(streams_, time);
}

std::unique_ptr<FileOutput> SplitOutput::claim_next_part() {
  FileOptions part = options_;
  do {
    part.path = options_.path;
    part.path.replace_filename(options_.path.stem()) += fmt::format("_{:03}", ++part_number_);
    part.path += options_.path.extension();
  } while (!part.overwrite && std::filesystem::exists(part.path));
  return part.naming_path([&] { return std::make_unique<FileOutput>(part, host_); });
}

void SplitOutput::finish() {
  part_->finish();
  finisher_.join();
  last_part_.value();
}

}  // namespace reel
