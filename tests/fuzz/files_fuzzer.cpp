// What Reel reads back from its own files. The input's first letter says which part the rest is.
#include "encoder/ffmpeg/file_io.hpp"
#include "encoder/ffmpeg/fragment_reader.hpp"
#include "encoder/ffmpeg/move_index.hpp"
#include "encoder/outputs/hls_playlist.hpp"
#include "encoder/recorder/shard.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace reel::test {
namespace {

/// Three frames and their audio. No packet is decoded, so they hold zeros.
class SmallMovie {
 public:
  SmallMovie(const char* name, bool is_fragmented)
      : options_{scratch_folder() / name, &container_for("mp4")},
        file_(options_.path, File::Access::create),
        io_(file_, FileIo::Direction::write),
        muxer_(*options_.container, io_, streams(),
               is_fragmented ? options_.crash_safe({}) : options_.plain({})) {
    for (int frame = 0; frame < 3; ++frame) {
      muxer_.write(packet_at(0, frame, 1));
      muxer_.write(packet_at(1, frame, 1024));
    }
    muxer_.finish();
    bytes = start_of_file(path(), 1 << 20);
  }

  const std::filesystem::path& path() const { return options_.path; }
  const Muxer& muxer() const { return muxer_; }
  std::size_t first_fragment() const { return bytes.find("moof") - 4; }

  std::string bytes;

 private:
  static Streams streams() {
    Av<AVCodecParameters> video = owned(avcodec_parameters_alloc());
    video->codec_type = AVMEDIA_TYPE_VIDEO;
    video->codec_id = AV_CODEC_ID_MPEG4;
    video->width = video->height = 16;
    Av<AVCodecParameters> audio = owned(avcodec_parameters_alloc());
    audio->codec_type = AVMEDIA_TYPE_AUDIO;
    audio->codec_id = AV_CODEC_ID_AAC;
    audio->sample_rate = 3 * 1024;
    audio->frame_size = 1024;
    av_channel_layout_default(&audio->ch_layout, 1);
    return {{std::move(video), 3}, {std::move(audio), 3 * 1024}};
  }

  Packet packet_at(int stream, std::int64_t frame, int duration) const {
    Av<AVPacket> packet = owned(av_packet_alloc());
    require_that(av_new_packet(packet.get(), 4) == 0, "a packet can be made");
    std::memset(packet->data, 0, 4);
    packet->pts = packet->dts = frame * duration;
    packet->duration = duration;
    packet->flags = frame == 0 || stream > 0 ? AV_PKT_FLAG_KEY : 0;
    return share_packet(std::move(packet), stream, time_base_of(muxer_.streams()[stream].units));
  }

  FileOptions options_;
  File file_;
  FileIo io_;
  Muxer muxer_;
};

const SmallMovie& fragmented_movie() {
  static const SmallMovie movie("fragments.mp4", true);
  return movie;
}

/// All that follows the header. FFmpeg reads that, once, while the file is still whole.
void check_fragments(std::string_view input, bool keeps_tables) {
  const SmallMovie& movie = fragmented_movie();
  static FragmentTables tables(0);
  static FragmentReader reader(movie.path(), movie.muxer(), tables);
  const std::string bytes = movie.bytes.substr(0, movie.first_fragment()).append(input);
  write_bytes(movie.path(), bytes);
  tables = FragmentTables(keeps_tables ? 1024 : 0);
  tables.note(static_cast<std::int64_t>(movie.first_fragment()),
              {reinterpret_cast<const std::uint8_t*>(input.data()), input.size()});
  for (const auto media : {FragmentReader::Media::read, FragmentReader::Media::skip}) {
    std::int64_t packets = 0;
    const std::optional<std::string> error = failure_of([&] {
      reader.read(media, [&](const Packet& packet) {
        ++packets;
        require_that(
            packet.data->pos >= 0 && packet.data->pos + packet.data->size <= std::ssize(bytes),
            "a packet lies within the file");
      });
    });
    require_that(error || packets == movie.muxer().packets(), "every packet is read back");
    require_that(!error || bytes != movie.bytes, "the whole file is read", error.value_or(""));
  }
}

/// An MP4 whose index is last.
void check_index(std::string_view input) {
  const std::filesystem::path path = scratch_folder() / "index.mp4";
  write_bytes(path, input);
  File file(path, File::Access::replace);
  const bool has_failed = failure_of([&] { move_index_to_front(file); }).has_value();
  require_that(file.size() == std::ssize(input), "moving the index keeps the file's size");
  require_that(!has_failed || start_of_file(path, input.size()) == input,
               "a file that is refused is unchanged");
}

/// The playlist that a new run replaces. The files that it would remove are only looked at.
void check_playlist(std::string_view input) {
  static const HlsPlaylist playlist({scratch_folder() / "run.m3u8"});
  playlist.for_each_own_segment(std::string(input), [](const std::filesystem::path& path) {
    const std::string stem = path.stem();
    require_that(path.parent_path() == scratch_folder() && stem.starts_with("run_") &&
                     stem.find_first_not_of("0123456789", 4) == stem.npos,
                 "only the playlist's own segments are removed", stem);
  });
}

/// A shard's numbers, a line break, and its job.
void check_shard_label(std::string_view input) {
  reel::Options metadata{{"reel_shard", std::string(take_until(input, "\n"))},
                         {"reel_job", std::string(input)}};
  std::optional<ShardLabel> label;
  if (failure_of([&] { label = ShardLabel::take_from(metadata); })) return;
  require_that(label && metadata.empty(), "the label is taken out of the metadata");
  label->add_to(metadata);
  require_that(ShardLabel::take_from(metadata) == label, "a label reads back the same");
  ShardLabel other = *label;
  require_that(!label->difference_from(other), "a job is the same as itself", input);
  ++other.whole.end;
  require_that(label->difference_from(other).has_value(), "another length is another job", input);
}

void fuzz_files(std::string_view input) {
  switch (take_number<char>(input)) {
    case 'F': return check_fragments(input, false);
    case 'T': return check_fragments(input, true);
    case 'I': return check_index(input);
    case 'P': return check_playlist(input);
    case 'S': return check_shard_label(input);
    default: return;
  }
}

std::vector<std::string> files_seeds() {
  const std::string fragments =
      fragmented_movie().bytes.substr(fragmented_movie().first_fragment());
  return {"F" + fragments, "T" + fragments, "I" + SmallMovie("plain.mp4", false).bytes,
          "P#EXTM3U\n#EXT-X-MAP:URI=\"run_00000.mp4\"\n#EXTINF:2.0,\nrun_00001.m4s\nrun_00002.ts\n",
          "S0:6 0:12 30000/1001\nfps=30000/1001\nsize=none\nlossless=false\njob=a\n"};
}

}  // namespace

Fuzzer files_fuzzer() { return {"files", fuzz_files, files_seeds}; }

}  // namespace reel::test
