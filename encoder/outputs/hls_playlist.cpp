#include "encoder/outputs/hls_playlist.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace reel {
namespace {

constexpr std::string_view end_of_list = "#EXT-X-ENDLIST\n";
constexpr std::string_view header_tag = "#EXT-X-MAP:URI=\"";

// A server decodes a percent-encoded URI, and FFmpeg on a disk does not. So a name keeps only the
// characters that stand for themselves, and a digest tells it from others that look the same then.
std::string segment_prefix_for(const FileOptions& options) {
  const std::string stem = text_of(options.path.stem());
  std::string plain = stem.substr(0, 200);
  std::ranges::replace_if(
      plain,
      [](char letter) {
        return !((letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                 (letter >= 'A' && letter <= 'Z') || letter == '-');
      },
      '_');
  if (plain == stem && options.path.extension() == ".m3u8") return plain + "_";
  return fmt::format("{}.{}_", plain, options.name_digest());
}

std::string lines_of(const HlsPlaylist::Entry& entry) {
  return fmt::format("{}#EXTINF:{:.6f},\n{}\n", entry.follows_gap ? "#EXT-X-DISCONTINUITY\n" : "",
                     seconds_in(entry.duration), entry.name);
}

}  // namespace

HlsPlaylist::HlsPlaylist(const FileOptions& options)
    : folder_(options.path.parent_path()), prefix_(segment_prefix_for(options)), file_(options) {}

// After a failure the playlist ends with its last whole segment.
HlsPlaylist::~HlsPlaylist() {
  on_death_.reset();
  if (!needs_end_) return;
  attempt([&] {
    file_.truncate(listed_bytes_);
    if (!has_entries()) return;
    file_.seek(listed_bytes_, SEEK_SET);
    append(end_of_list);
  });
}

std::filesystem::path HlsPlaylist::path_of(std::int64_t number, std::string_view extension) const {
  return folder_ / fmt::format("{}{:05}{}", prefix_, number, extension);
}

// A playlist that was copied or renamed lists another's segments, which have another prefix.
std::int64_t HlsPlaylist::for_each_own_segment(const std::string& playlist,
                                               const SegmentHandler& handle) const {
  std::istringstream lines(playlist);
  std::int64_t last = 0;
  for (std::string name; std::getline(lines, name);) {
    if (name.starts_with(header_tag))
      name = name.substr(header_tag.size(), name.size() - header_tag.size() - 1);
    if (!name.starts_with(prefix_) || name[prefix_.size()] == '-') continue;
    std::from_chars(name.data() + prefix_.size(), name.data() + name.size(), last);
    for (const char* extension : {".ts", ".m4s", ".mp4"}) {
      if (text_of(path_of(last, extension).filename()) == name) handle(folder_ / name);
    }
  }
  return last;
}

void HlsPlaylist::replace_old_run() {
  const std::string old = start_of_file(file_.path(), 256 << 20);
  const std::optional<FileStamp> last_listing = FileStamp::of(file_.path());
  file_.begin();
  const std::int64_t last = for_each_own_segment(old, remove_unless_in_use);
  // After a power cut, the segment that was being written is not listed.
  if (!old.starts_with("#EXTM3U") || old.ends_with(end_of_list) || last == INT64_MAX) return;
  for (const char* extension : {".ts", ".m4s"}) {
    const std::optional<FileStamp> next = FileStamp::of(path_of(last + 1, extension));
    if (next && last_listing && next->modified >= last_listing->modified)
      remove_unless_in_use(path_of(last + 1, extension));
  }
}

void HlsPlaylist::begin(std::chrono::seconds target, const std::string& header) {
  needs_end_ = true;
  std::string lines = fmt::format(
      "#EXTM3U\n#EXT-X-VERSION:{}\n#EXT-X-PLAYLIST-TYPE:EVENT\n#EXT-X-TARGETDURATION:{}\n"
      "#EXT-X-INDEPENDENT-SEGMENTS\n",
      header.empty() ? 3 : 6, target.count());
  if (!header.empty()) lines += fmt::format("{}{}\"\n", header_tag, header);
  append(lines);
  if (!file_.is_regular()) return;
  on_death_.emplace(file_.descriptor());
  on_death_->set_lines(fmt::format("{}\n", end_of_list));
}

void HlsPlaylist::note_progress(const Entry& entry) {
  if (on_death_) on_death_->set_lines(fmt::format("{}{}\n", lines_of(entry), end_of_list));
  disk_sync().note_change(folder_ / entry.name);
}

void HlsPlaylist::add(const Entry& entry) {
  const std::string lines = lines_of(entry);
  // In this order, no kill lists it twice.
  if (on_death_) on_death_->set_lines(fmt::format("{}\n", end_of_list));
  append(lines);
  listed_bytes_ = file_.size();
}

void HlsPlaylist::finish() {
  append(end_of_list);
  needs_end_ = false;
  on_death_.reset();
  file_.finish();
}

void HlsPlaylist::append(std::string_view lines) {
  file_.write({reinterpret_cast<const std::uint8_t*>(lines.data()), lines.size()});
}

}  // namespace reel
