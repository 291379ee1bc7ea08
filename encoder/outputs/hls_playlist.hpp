#pragma once

#include "base/system.hpp"
#include "encoder/outputs/reserved_file.hpp"

namespace reel {

/// An HLS playlist that only grows (RFC 8216), and that gets its end mark however the recording
/// ends. With the mark a player stops following it, and without the mark a player waits for more.
class HlsPlaylist {
 public:
  struct Entry {
    std::string name;
    Time duration{};
    bool follows_gap = false;
  };

  explicit HlsPlaylist(const FileOptions& options);
  ~HlsPlaylist();

  /// The file of a segment. No other playlist's name gives it, and it needs no escapes as a URI.
  std::filesystem::path path_of(std::int64_t number, std::string_view extension) const;

  /// Hands on each file that the text lists and that `path_of` gives. Returns the last number.
  using SegmentHandler = std::function<void(const std::filesystem::path&)>;
  std::int64_t for_each_own_segment(const std::string& playlist,
                                    const SegmentHandler& handle) const;

  /// Empties the playlist, and removes the segments that it had.
  void replace_old_run();

  /// `header` names the file that fMP4 segments need, and is empty for MPEG-TS.
  void begin(std::chrono::seconds target, const std::string& header);

  /// Says that a segment has grown, and how to list it if the process dies now.
  void note_progress(const Entry& entry);

  void add(const Entry& entry);
  bool has_entries() const { return listed_bytes_ > 0; }
  void finish();

  DiskSync& disk_sync() { return file_.disk_sync(); }

 private:
  void append(std::string_view lines);

  std::filesystem::path folder_;
  std::string prefix_;
  ReservedFile file_;
  std::int64_t listed_bytes_ = 0;  // Up to the last whole entry.
  bool needs_end_ = false;
  std::optional<os::AppendOnDeath> on_death_;
};

}  // namespace reel
