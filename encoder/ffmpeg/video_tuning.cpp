#include "encoder/ffmpeg/video_tuning.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "encoder/ffmpeg/mastering_display.hpp"

namespace reel {
namespace {

/// How much time the encoder has for each pixel.
enum class Hurry { none, some, much, most };

struct Job {
  const VideoSpec& spec;
  Size size;
  Hurry hurry;
  std::optional<std::int64_t> constant_bitrate;
  Options options{};

  template <class T>
  void set(const char* name, const T& value) {
    options[name] = fmt::format("{}", value);
  }
  /// Adds to a list such as x265-params, in which the last mention of a name counts.
  void add_to_list(const std::string& name, const std::string& entries) {
    std::string& list = options[name];
    list += (list.empty() ? "" : ":") + entries;
  }
  template <class T>
  T by_hurry(T none, T some, T much, T most) const {
    return std::array{none, some, much, most}[static_cast<int>(hurry)];
  }

  /// The quality on x264's CRF scale, from which every other encoder's is reckoned.
  double x264_crf() const { return 40 - 0.3 * spec.quality.value_or(spec.realtime ? 60 : 75); }

  /// Sets a quantiser `scale` times that plus `offset`, unless the video is not of constant
  /// quality. The user's `crf` is taken as it is.
  void set_quality(const char* name, double scale = 1, double offset = 0) {
    if (spec.lossless || constant_bitrate) return;
    if (spec.crf) return set(name, *spec.crf);
    set(name, std::lround(scale * x264_crf() + offset));
  }

  /// Frames inside the encoder are lost in a crash, so in real time each kind of delay is held to a
  /// sixth of a second. With `vfr`, frames may be a second apart.
  int frames_of_delay() const {
    return spec.vfr ? 0 : static_cast<int>(spec.rate.per_second() / 6);
  }
};

double pixel_rate(const VideoSpec& spec, Size size) {
  return spec.rate.per_second() * size.width * size.height;
}

std::optional<std::int64_t> constant_bitrate_for(const VideoSpec& spec, Size size) {
  if (spec.crf || spec.quality) return std::nullopt;
  if (spec.bitrate || !spec.live) return spec.bitrate;
  // 6 Mbit/s at 1080p60, which every service takes.
  const double scaled = 6e6 * std::pow(pixel_rate(spec, size) / (1920.0 * 1080 * 60), 0.75);
  return std::llround(std::max(scaled, 2e5));
}

Hurry hurry_for(const VideoSpec& spec, Size size) {
  if (!spec.realtime) return Hurry::none;
  const double pixels_per_core = pixel_rate(spec, size) / spec.cores;
  if (pixels_per_core < 10e6) return Hurry::some;
  return pixels_per_core < 20e6 ? Hurry::much : Hurry::most;
}

// From the curve in docs/performance.md. Deblocking costs ultrafast a tenth more and hides its
// worst fault; B-frames cost superfast a quarter more and save a tenth of the bytes.
void choose_x264_preset(Job& job) {
  if (job.spec.lossless) return job.set("preset", "ultrafast");
  // At a fixed bit rate, the picture is only as good as the encoder is thorough.
  if (job.hurry == Hurry::none || (job.hurry == Hurry::some && job.constant_bitrate))
    return job.set("preset", "veryfast");
  if (job.hurry == Hurry::most) {
    job.options.insert({{"preset", "ultrafast"}, {"deblock", "0:0"}});
  } else {
    job.options.insert({{"preset", "superfast"}, {"bf", "0"}});
  }
}

void tune_x264(Job& job) {
  if (job.spec.preset.empty()) choose_x264_preset(job);
  job.set_quality("crf");
  // Services measure the rate, so a still picture is padded up to it.
  if (job.constant_bitrate && job.spec.realtime) job.set("x264-params", "filler=1:scenecut=0");
  if (job.spec.peak_nits) {
    job.add_to_list("x264-params", "mastering-display=" + mastering_in_units(*job.spec.peak_nits));
  }
  if (job.spec.lossless) job.set("qp", 0);
  job.set("forced-idr", 1);
  // Reel forces each keyframe. With no look-ahead, x264 warns of one that its own count had due.
  if (job.spec.keyframe_interval > 1) job.set("g", job.spec.keyframe_interval + 1);
  if (!job.spec.realtime) return;
  const int delay = job.frames_of_delay();
  if (delay < 3) return job.set("tune", "zerolatency");
  job.set("rc-lookahead", std::min(10, delay));
  if (!job.spec.cores_are_set) job.set("threads", std::min(job.spec.cores * 3 / 2, delay));
}

void tune_x265(Job& job) {
  job.set("preset", job.by_hurry("veryfast", "superfast", "ultrafast", "ultrafast"));
  job.set_quality("crf", 1, 2);
  job.set("forced-idr", 1);
  // Closed groups, so that every keyframe is a place to cut.
  std::string parameters = fmt::format("log-level=error:open-gop=0:pools={}", job.spec.cores);
  if (job.spec.lossless) parameters += ":lossless=1";
  if (job.spec.peak_nits) {
    parameters += ":hdr10=1:master-display=" + mastering_in_units(*job.spec.peak_nits);
  }
  // The header would else describe the machine, and shards from two machines would not fit.
  job.set("x265-params", parameters + ":info=0");
  job.set("threads", 0);  // It would count frame threads.
  if (job.spec.realtime) job.set("tune", "zerolatency");
}

void tune_vpx(Job& job) {
  job.set("deadline", job.spec.realtime ? "realtime" : "good");
  job.set("cpu-used", job.by_hurry(5, 7, 8, 8));
  job.set("row-mt", 1);
  job.set("b", 0);
  job.set_quality("crf", 1.35);
  if (job.spec.lossless) job.set("lossless", 1);
  if (job.spec.realtime) job.set("lag-in-frames", 0);
}

void tune_aom(Job& job) {
  job.set("usage", job.spec.realtime ? "realtime" : "good");
  job.set("cpu-used", job.spec.realtime ? 8 : 6);
  job.set("row-mt", 1);
  job.set("b", 0);
  job.set_quality("crf", 1.45);
  if (job.spec.lossless) job.options.insert({{"crf", "0"}, {"aom-params", "lossless=1"}});
  if (job.spec.realtime) job.set("lag-in-frames", 0);
}

void tune_svt(Job& job) {
  job.set("preset", job.by_hurry(9, 11, 12, 12));
  job.set_quality("crf", 1.45);
  if (job.spec.realtime) job.set("svtav1-params", "pred-struct=1:lookahead=0");
  if (job.spec.peak_nits) {
    job.add_to_list("svtav1-params",
                    "mastering-display=" + mastering_in_fractions(*job.spec.peak_nits));
  }
}

void tune_ffv1(Job& job) {
  if (job.spec.crf) refuse("ffv1 has no crf");
  job.set("level", 3);  // The version that has slices, and so threads.
  job.set("g", 1);
}

void tune_prores(Job& job) {
  if (job.spec.crf) refuse("ProRes has no crf; set quality or preset");
  // FFmpeg would drop the alpha, and label 4:4:4 as 4:2:2.
  constexpr std::array profiles_of_422{"proxy", "lt", "standard", "hq", "0", "1", "2", "3"};
  if (job.spec.format.layout.chroma_shift_x == 0 &&
      std::count(profiles_of_422.begin(), profiles_of_422.end(), job.spec.preset) > 0) {
    refuse("ProRes {} has no alpha or 4:4:4; set preset=4444", job.spec.preset);
  }
  const double quality = job.spec.quality.value_or(100);
  const char* profile = quality < 20   ? "proxy"
                        : quality < 40 ? "lt"
                        : quality < 60 ? "standard"
                                       : "hq";
  job.set("profile", job.spec.format.layout.chroma_shift_x == 0 ? "4444" : profile);
}

void tune_exr(Job& job) {
  if (job.spec.crf || job.spec.bitrate) refuse("EXR has no crf or bitrate");
  job.set("format", job.spec.lossless ? "float" : "half");
  job.set("compression", "zip16");
  job.set("compression_level", 2);
}

// A fixed quantiser, which also lets frames be encoded side by side.
void tune_jpeg(Job& job) {
  if (job.spec.crf) refuse("JPEG has no crf; set quality");
  if (job.spec.bitrate) return;
  const double quantiser = std::exp2((100 - job.spec.quality.value_or(75)) / 20);
  job.options.insert({{"flags", "+qscale"}, {"qmin", "1"}});
  job.set("global_quality", FF_QP2LAMBDA * std::min(31L, std::lround(quantiser)));
}

// Hardware has no B-frames here, as older chips lack them and they only add delay.
void tune_nvenc(Job& job) {
  job.set("preset", job.spec.realtime ? "p4" : "p6");
  job.set("rc", job.constant_bitrate ? "cbr" : "vbr");
  job.set("b", 0);  // With a bit rate, `cq` would be capped by it.
  job.set_quality("cq", 1, 2);
  job.options.insert({{"forced-idr", "1"}, {"bf", "0"}});
}

// A bit rate alone makes the rate constant. With a quantiser beside it, it would be ignored.
void tune_vaapi(Job& job) {
  job.set("b", 0);
  job.set("bf", 0);
  if (job.spec.bitrate || job.constant_bitrate) return;
  // Left to itself it prefers ICQ, which cuts the scale of 0 to 255 off at 51.
  job.set("rc_mode", "CQP");
  const bool has_qp =
      job.spec.encoder->id == AV_CODEC_ID_H264 || job.spec.encoder->id == AV_CODEC_ID_HEVC;
  job.set_quality(has_qp ? "qp" : "global_quality", has_qp ? 1 : 5, 2);
}

void tune_qsv(Job& job) {
  job.set("preset", job.spec.realtime ? "veryfast" : "medium");
  job.set("b", 0);
  job.set_quality("global_quality", 1, 2);
  job.options.insert({{"forced_idr", "1"}, {"bf", "0"}});
}

void tune_amf(Job& job) {
  // Newer wrappers have this, and without it force a keyframe that is no place to cut.
  const AVClass* own_options = job.spec.encoder->priv_class;
  if (av_opt_find(static_cast<void*>(&own_options), "forced_idr", nullptr, 0,
                  AV_OPT_SEARCH_FAKE_OBJ) != nullptr)
    job.set("forced_idr", 1);
  job.set("bf", 0);
  // A fixed quantiser takes no notice of a cap.
  if (job.spec.bitrate || job.constant_bitrate) return job.set("rc", "cbr");
  job.set("rc", "cqp");
  const double scale = job.spec.encoder->id == AV_CODEC_ID_AV1 ? 5 : 1;
  for (const char* name : {"qp_i", "qp_p"}) job.set_quality(name, scale, 2);
}

// FFmpeg's default of 200 kbit/s would ruin the picture. Six steps of CRF double the bit rate.
void tune_other(Job& job) {
  if (job.spec.crf) return job.set("crf", *job.spec.crf);
  const double bits_per_pixel = 0.2 * std::exp2((22 - job.x264_crf()) / 6);
  job.set("b", std::llround(std::clamp(bits_per_pixel * pixel_rate(job.spec, job.size), 2e5, 1e9)));
}

struct Tuning {
  std::string_view encoder;  // Its name, or the end of it.
  void (*apply)(Job&);
  const char* preset_option = "preset";
  bool has_lossless_mode = true;
};

constexpr auto tunings = std::to_array<Tuning>({
    {"libx264", tune_x264},
    {"libx264rgb", tune_x264},
    {"libx265", tune_x265},
    {"libvpx-vp9", tune_vpx, "cpu-used"},
    {"libaom-av1", tune_aom, "cpu-used"},
    {"libsvtav1", tune_svt, "preset", false},
    {"ffv1", tune_ffv1},
    {"prores_ks", tune_prores, "profile", false},
    {"exr", tune_exr, "compression"},
    {"mjpeg", tune_jpeg, "preset", false},
    {"_nvenc", tune_nvenc, "preset", false},
    {"_vaapi", tune_vaapi, "compression_level", false},
    {"_qsv", tune_qsv, "preset", false},
    {"_amf", tune_amf, "quality", false},
});

const Tuning* tuning_for(const AVCodec& encoder) {
  const auto* found = std::ranges::find_if(tunings, [&](const Tuning& tuning) {
    return std::string_view(encoder.name).ends_with(tuning.encoder);
  });
  return found != tunings.end() ? found : nullptr;
}

}  // namespace

Options tuned_options(const VideoSpec& spec, Size size) {
  Job job{spec, size, hurry_for(spec, size), constant_bitrate_for(spec, size)};
  job.set("threads", spec.cores_are_set ? spec.cores : 0);
  job.set("g", spec.keyframe_interval);
  // MP4 reckons a track's length from its decoding times, which B-frames would shift unevenly.
  if (spec.vfr) job.set("bf", 0);
  const Tuning* tuning = tuning_for(*spec.encoder);
  (tuning != nullptr ? tuning->apply : tune_other)(job);

  if (!spec.preset.empty()) job.set(tuning ? tuning->preset_option : "preset", spec.preset);
  if (const auto bitrate = spec.bitrate ? spec.bitrate : job.constant_bitrate) {
    for (const char* name : {"b", "maxrate", "bufsize"}) job.set(name, *bitrate);
  }
  for (const auto& [name, value] : spec.options) {
    if (!name.ends_with("-params")) job.options.erase(name);
    job.add_to_list(name, value);
  }
  return job.options;
}

bool can_be_lossless(const AVCodec& encoder) {
  if (const Tuning* tuning = tuning_for(encoder)) return tuning->has_lossless_mode;
  const int properties = avcodec_descriptor_get(encoder.id)->props;
  return (properties & AV_CODEC_PROP_LOSSLESS) != 0 && (properties & AV_CODEC_PROP_LOSSY) == 0;
}

}  // namespace reel
