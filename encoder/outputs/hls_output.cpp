#include "encoder/outputs/hls_output.hpp"

#include <algorithm>
#include <cmath>

namespace reel {
namespace {

constexpr std::string_view end_of_list = "#EXT-X-ENDLIST\n";

// A playlist holds URLs.
std::string as_url(const std::filesystem::path& name) {
  std::string url;
  for (const char letter : name.string()) {
    const bool plain = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                       (letter >= 'A' && letter <= 'Z') || letter == '-';
    url += plain ? letter : '_';
  }
  return url;
}

}  // namespace

HlsOutput::HlsOutput(FileOptions options, Time keyframe_interval, SinkContext& context)
    : options_(std::move(options)),
      interval_(std::max<Time>(keyframe_interval, std::chrono::seconds(1))),
      context_(context),
      playlist_(options_) {}

// After a failure the playlist ends with its last whole segment, or else players would wait for
// more.
HlsOutput::~HlsOutput() {
  if (!segment_ || is_finished_) return;
  attempt([&] {
    std::error_code ignored;
    if (!segment_is_listed_) std::filesystem::remove(segment_->path(), ignored);
    playlist_.truncate(listed_bytes_);
    if (listed_bytes_ == 0) return;
    playlist_.seek(listed_bytes_, SEEK_SET);
    append(end_of_list);
  });
}

void HlsOutput::begin(const Streams& streams, Time origin) {
  segment_start_ = origin;
  options_.with_path_in_errors([&] {
    open_segment();
    io_.emplace(*segment_, FileIo::Direction::write);
    muxer_.emplace(*options_.container, *io_, streams,
                   Muxer::Setup{{{"flush_packets", "1"}}, options_.metadata, origin});
    playlist_.truncate(0);
    // A segment starts at any keyframe, and so can be half an interval longer.
    append(fmt::format(
        "#EXTM3U\n#EXT-X-VERSION:3\n#EXT-X-PLAYLIST-TYPE:EVENT\n#EXT-X-TARGETDURATION:{}\n"
        "#EXT-X-INDEPENDENT-SEGMENTS\n",
        std::ceil(1.5 * seconds_in(interval_))));
  });
}

void HlsOutput::write(const Packet& packet) {
  options_.with_path_in_errors([&] {
    if (packet.is_video_keyframe() && packet.time - segment_start_ > interval_ / 2) {
      muxer_->flush();
      list_segment(packet.time);
      open_segment();
      io_->switch_to(*segment_);
    }
    muxer_->write(packet);
  });
}

void HlsOutput::finish() {
  options_.with_path_in_errors([&] {
    muxer_->finish();
    list_segment(muxer_->end());
    append(end_of_list);
  });
  is_finished_ = true;
}

void HlsOutput::open_segment() {
  std::filesystem::path path = options_.path;
  do {
    path.replace_filename(
        fmt::format("{}_{:05}.ts", as_url(options_.path.stem()), ++segment_number_));
  } while (!options_.overwrite && std::filesystem::exists(path));
  segment_ = std::make_unique<File>(path, options_.access());
  segment_is_listed_ = false;
  segment_->truncate(0);
  context_.count_new_part();
}

void HlsOutput::list_segment(Time end) {
  // FFmpeg does not recognise a shorter one.
  constexpr std::array<std::uint8_t, 188> null_packet{0x47, 0x1f, 0xff, 0x10};
  while (segment_->size() < 12 * std::ssize(null_packet)) segment_->write(null_packet);
  append(fmt::format("#EXTINF:{:.6f},\n{}\n", seconds_in(end - segment_start_),
                     segment_->path().filename().string()));
  listed_bytes_ = playlist_.size();
  segment_is_listed_ = true;
  segment_start_ = end;
  context_.count_bytes(segment_->size());
}

void HlsOutput::append(std::string_view lines) {
  playlist_.write({reinterpret_cast<const std::uint8_t*>(lines.data()), lines.size()});
}

}  // namespace reel
