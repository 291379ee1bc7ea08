#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "base/file.hpp"
#include "capture/image/codecs.hpp"
#include "encoder/animation/still_image.hpp"
#include "encoder/convert/frame_converter.hpp"
#include "encoder/ffmpeg/video_tuning.hpp"
#include "encoder/recorder/plan.hpp"
#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

namespace reel::bench {
namespace {

constexpr int format_fps = 50;

struct Format {
  const char* name;
  const char* file;
  std::vector<std::string> settings;
  int frames_at_1080p;
  const char* ffmpeg_codec = nullptr;  // Where Reel's encoder is not FFmpeg's: the nearest to it.
};

RecordingSpec recording_spec_for(const Format& format, Size size) {
  return {.size = size, .fps = format_fps, .reel_settings = format.settings, .ffmpeg_output = ""};
}

VideoSpec spec_for(const Format& format, Size size) {
  const Settings settings = typed_settings_for(recording_spec_for(format, size));
  const Container& container = container_for(extension_of(format.file));
  return plan_video(resolve_settings(settings, container), container);
}

/// The same pixel format, colour and encoder options, as the ffmpeg command takes them.
std::string ffmpeg_output_for(const Format& format, const VideoSpec& spec, Size size) {
  if (format.ffmpeg_codec != nullptr) return fmt::format("-vf vflip {}", format.ffmpeg_codec);
  const char* conversion =
      spec.colour.transfer == Transfer::pq
          ? "zscale=tin=iec61966-2-1:pin=709:t=smpte2084:p=2020:m=2020_ncl:r=tv:npl=203"
      : spec.colour.transfer == Transfer::linear  ? "zscale=tin=iec61966-2-1:pin=709:t=linear:p=709"
      : spec.colour.matrix == ColourMatrix::bt709 ? "scale=out_color_matrix=bt709:flags=area"
                                                  : "scale=flags=area";
  return fmt::format("-vf vflip,{}{},format={} {}",
                     spec.format.layout.chroma_shift_x == 1 ? padding_filter(size) : "", conversion,
                     av_get_pix_fmt_name(spec.format.id), ffmpeg_codec_words(spec, size));
}

void check_frames(const ScratchFolder& folder, const Format& format, int frames) {
  const std::string_view name = format.file;
  std::int64_t found = 0;
  if (name.find('%') != std::string_view::npos) {
    found = std::distance(std::filesystem::directory_iterator(folder.file("")), {});
  } else if (name.ends_with(".webp")) {
    std::ifstream file(folder.file(format.file), std::ios::binary);
    std::array<char, 8> head{};
    for (file.seekg(12); file.read(head.data(), head.size());) {
      std::uint32_t length = 0;
      std::memcpy(&length, &head[4], sizeof length);
      found += std::string_view(head.data(), 4) == "ANMF";
      file.seekg(length + length % 2, std::ios::cur);
    }
  } else {
    return check_frame_count(folder.file(format.file), frames);
  }
  if (found != frames)
    throw std::runtime_error(fmt::format("{} has {} of {} frames", format.name, found, frames));
}

Figures fps_of_peer(const PeerKind& kind, const Format& format, RecordingSpec job,
                    const SourceClip& clip, int frames) {
  const ScratchFolder folder;
  job.path = folder.file(format.file);
  const double fps = frames / time_recording(kind, job, clip, frames);
  check_frames(folder, format, frames);
  return {{"fps", fps}};
}

// From frames that are in its own format already, to packets that go nowhere.
Figures fps_of_codec(const VideoSpec& spec, Size size, const SourceClip& clip, int frames) {
  std::vector<Av<AVFrame>> inputs;
  for (int i = 0; i < clip.length(); ++i) {
    const AVFrame& input =
        *inputs.emplace_back(allocate_frame(spec.format.id, spec.format.layout.padded(size)));
    FrameConverter(spec.colour, 1)
        .convert(clip[i].rgba->picture(), size, picture_of(input, spec.format.layout));
  }
  const Stopwatch watch;
  Av<AVCodecContext> codec(avcodec_alloc_context3(spec.encoder));
  codec->width = inputs[0]->width;
  codec->height = inputs[0]->height;
  codec->pix_fmt = spec.format.id;
  codec->time_base = {1, format_fps};
  codec->framerate = {format_fps, 1};
  for (const auto& [name, value] : tuned_options(spec, size)) {
    av_check(av_opt_set(codec.get(), name.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN),
             "set an option");
  }
  av_check(avcodec_open2(codec.get(), nullptr, nullptr), "open the encoder");
  const Av<AVPacket> packet(av_packet_alloc());
  for (int frame = 0; frame <= frames; ++frame) {
    AVFrame& input = *inputs[clip.stored_index_of(frame)];
    input.pts = frame;
    input.quality = codec->global_quality;
    av_check(avcodec_send_frame(codec.get(), frame < frames ? &input : nullptr), "encode");
    while (avcodec_receive_packet(codec.get(), packet.get()) == 0) av_packet_unref(packet.get());
  }
  codec.reset();
  return {{"fps", frames / watch.seconds()}};
}

// The same for the image libraries, with a thread for each core.
Figures fps_of_library(const VideoSpec& spec, const SourceClip& clip, int frames) {
  std::vector<Pixels> inputs(clip.length());
  for (int i = 0; i < clip.length(); ++i)
    inputs[i] = still_image_of(clip[i].rgba->picture(), spec.format.layout.alpha);
  const Stopwatch watch;
  std::atomic<int> next = 0;
  std::vector<std::jthread> threads(spec.cores);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&, encode = png_encoder()] {
      for (int frame = next++; frame < frames; frame = next++) {
        const Pixels& input = inputs[clip.stored_index_of(frame)];
        spec.encoder->id == AV_CODEC_ID_WEBP ? encode_webp(input, 75) : encode(input);
      }
    });
  }
  threads.clear();
  return {{"fps", frames / watch.seconds()}};
}

Report compare_formats(const SuiteOptions& options, const std::vector<Format>& formats) {
  const int rounds = options.rounds.value_or(3);
  const SourceClip clip(options.size, options.content);
  Report report{.method = fmt::format("offline, from an RGBA8 framebuffer, with Reel's encoder "
                                      "settings for all; frames a second, medians of {} rounds",
                                      rounds)};
  for (const Format& format : formats) {
    const int frames = options.frames_for_size(format.frames_at_1080p);
    const VideoSpec spec = spec_for(format, options.size);
    RecordingSpec job = recording_spec_for(format, options.size);
    job.ffmpeg_output = ffmpeg_output_for(format, spec, options.size);
    std::vector<Contender> contenders = each_peer(
        {reel_cpp, pipe_recipe},
        [&](const PeerKind& kind) { return fps_of_peer(kind, format, job, clip, frames); });
    contenders.push_back({encoder_alone.name, [&] {
                            return spec.animation ? fps_of_library(spec, clip, frames)
                                                  : fps_of_codec(spec, options.size, clip, frames);
                          }});
    const std::vector<Row> rows = interleave(contenders, rounds);
    const double own = rows[0]["fps"], pipe = rows[1]["fps"], alone = rows[2]["fps"];
    report.rows.push_back({format.name,
                           {{"frames", 1.0 * frames},
                            {"Reel", own},
                            {"pipe recipe", pipe},
                            {"encoder alone", alone}}});

    // The encoder is the limit if even it alone leaves no room for twice the recipe's speed.
    const bool is_limit = alone / 1.1 < 2 * pipe;
    report.goals.push_back({fmt::format("{}, Reel / pipe recipe", format.name), own / pipe,
                            Bound::at_least, is_limit ? 1.0 : 2.0});
    report.goals.push_back(near_encoder(format.name, alone / own, options.size));
    if (is_limit) report.goals.back().target = std::min(report.goals.back().target, 1.1);
  }
  return report;
}

}  // namespace

Report web_formats_suite(const SuiteOptions& options) {
  return compare_formats(options, {{"H.264, web profile", "a.mp4", {"profile=web"}, 16},
                                   {"H.264, 10 bits", "a.mp4", {"depth=10"}, 30},
                                   {"HDR10", "a.mp4", {"hdr=true"}, 12},
                                   {"AV1", "a.mp4", {"codec=av1"}, 16},
                                   {"VP9 with alpha", "a.webm", {"alpha=true"}, 8}});
}

Report master_formats_suite(const SuiteOptions& options) {
  return compare_formats(options, {{"ProRes 422", "a.mov", {"profile=editing"}, 10},
                                   {"ProRes 4444", "a.mov", {"alpha=true"}, 6},
                                   {"FFV1", "a.mkv", {"profile=archive"}, 20},
                                   {"RGB H.264", "a.mp4", {"lossless=true"}, 50}});
}

Report image_formats_suite(const SuiteOptions& options) {
  constexpr const char* png = "-pix_fmt rgb24 -pred paeth -compression_level 1";
  return compare_formats(
      options, {{"PNG files", "a%d.png", {}, 20, png},
                {"JPEG files", "a%d.jpg", {}, 100},
                {"EXR files", "a%d.exr", {}, 10},
                {"APNG", "a.apng", {}, 8, png},
                {"WebP", "a.webp", {}, 8, "-c:v libwebp -quality 75 -compression_level 4"}});
}

}  // namespace reel::bench
