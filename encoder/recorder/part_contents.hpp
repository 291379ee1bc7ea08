#pragma once

#include <deque>

#include "encoder/ffmpeg/input_file.hpp"
#include "encoder/recorder/shard.hpp"

namespace reel {

/// An audio track's two ends, where parts overlap. Timestamps count samples from the file's zero.
struct TrackSummary {
  void add(const Packet& packet, int sample_rate);

  /// The sample after the last packet. There must be one.
  std::int64_t end() const;

  std::int64_t packets = 0;
  std::int64_t bytes = 0;
  bool has_gaps = false;  // Or packets that overlap.
  std::vector<Packet> first_packets;
  std::deque<Packet> last_packets;
};

/// What is in a file that is to be joined.
struct PartContents {
  /// Reads the whole file, and decodes none of it. That is quicker if it is like `other`.
  explicit PartContents(const std::filesystem::path& path, const PartContents* other = nullptr);

  /// Whether a shard has all its frames and all their audio.
  bool is_finished() const;

  Options metadata;
  std::optional<ShardLabel> label;
  Streams streams;
  std::vector<Marker> chapters;
  Time start{};             // Of the first picture.
  std::vector<Tick> ticks;  // From `start`, in the order in which the frames are decoded.
  bool starts_on_keyframe = false;
  std::vector<TrackSummary> tracks;
};

enum class ShardState { absent_or_other, unfinished, finished };

/// Whether the file at `path` is this very shard.
ShardState state_of_shard(const std::filesystem::path& path, const ShardLabel& label);

}  // namespace reel
