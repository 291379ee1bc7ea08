#pragma once

#include "encoder/ffmpeg/input_file.hpp"
#include "encoder/recorder/shard.hpp"

namespace reel {

/// What is in a file that is to be joined.
struct PartContents {
  /// Reads the whole file, and decodes next to none of it; less still if it is like `other`.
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
  std::vector<std::int64_t> audio_bytes;
};

enum class ShardState { absent_or_other, unfinished, finished };

/// Whether the file at `path` is this very shard.
ShardState state_of_shard(const std::filesystem::path& path, const ShardLabel& label);

}  // namespace reel
