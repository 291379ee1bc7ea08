// The one table of settings. The C API, the command's flags and the reference page all read it.
#include "encoder/recorder/settings.hpp"

#include <fmt/format.h>
#include <reel/command.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/errors.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"

namespace reel {
namespace {

/// How to parse and check one field.
struct Field {
  SettingType type;
  std::string values;
  std::function<bool(Settings&, std::string_view)> parse;
  std::function<bool(const Settings&)> in_range = [](const Settings&) { return true; };
  std::vector<std::string> choices{};
};

auto parser(auto Settings::*member, const auto& parse) {
  return [=](Settings& settings, std::string_view text) {
    const auto value = parse(text);
    if (value) settings.*member = *value;
    return value.has_value();
  };
}

Field checked_field(auto Settings::*member, std::string values, const auto& parse, auto check,
                    SettingType type = SettingType::text) {
  return {type, std::move(values), parser(member, parse), [=](const Settings& settings) {
            const auto& value = settings.*member;
            if constexpr (requires { value.has_value(); }) {
              return !value || check(*value);
            } else if constexpr (requires { value.is_set(); }) {
              return check(value.value());
            } else {
              return check(value);
            }
          }};
}

Field ranged(auto Settings::*member, auto parse, double least, double most) {
  const auto check = [=](double value) { return value >= least && value <= most; };
  return checked_field(member, fmt::format("{} to {}", least, most), parse, check,
                       SettingType::number);
}

Field amount(auto Settings::*member, auto parse, const char* least, const char* most) {
  Field field =
      ranged(member, parse, static_cast<double>(*parse(least)), static_cast<double>(*parse(most)));
  field.values = fmt::format("{} to {}", least, most);
  return field;
}

// A rate that was set afterwards would silently change how many frames the time has.
std::optional<double> seconds_at_rate_of(const Settings& settings, std::string_view text) {
  if (parse_time(text).value_or(TimeSpan{}).frames > 0 && !settings.fps.is_set())
    refuse("set `fps` before a time in frames, such as \"{}\"", text);
  return parse_seconds(text, settings.fps.value());
}

Field time_span(auto Settings::*member, double least, double most) {
  Field field = ranged(member, parse_number, least, most);
  field.values += " seconds, or a time such as 2min";
  field.parse = [=](Settings& settings, std::string_view text) {
    const std::optional<double> seconds = seconds_at_rate_of(settings, text);
    if (seconds) settings.*member = *seconds;
    return seconds.has_value();
  };
  return field;
}

Field flag(auto Settings::*member) {
  return {SettingType::flag, "true, false", parser(member, parse_flag)};
}

Field one_of(auto Settings::*member, const std::vector<std::string>& names, const auto& parse,
             auto check) {
  Field field = checked_field(member, fmt::to_string(fmt::join(names, ", ")), parse, check,
                              SettingType::choice);
  field.choices = names;
  return field;
}

/// Takes a choice as other tools write it too, such as 4:2:0, yuv420p or Rec.709.
std::string canonical_choice(std::string_view text, const std::vector<std::string>& names) {
  constexpr std::pair<std::string_view, std::string_view> other_names[] = {
      {"yuv420p", "420"},      {"yuv422p", "422"},   {"yuv444p", "444"},   {"rec709", "bt709"},
      {"rec601", "bt601"},     {"tv", "limited"},    {"pc", "full"},       {"none", "off"},
      {"false", "off"},        {"off", "none"},      {"false", "none"},    {"automatic", "auto"},
      {"neighbor", "nearest"}, {"point", "nearest"}, {"bicubic", "smooth"}};
  std::string word = lower_case(text);
  std::erase_if(word, [](char letter) { return std::strchr(":.-_ ", letter) != nullptr; });
  for (const auto& [other, name] : other_names) {
    if (word == other && std::ranges::count(names, name) > 0) return std::string(name);
  }
  return word;
}

/// `names` are in the order of the enum.
template <class Enum>
Field choice(auto Settings::*member, const std::vector<std::string>& names) {
  const auto parse = [names](std::string_view text) -> std::optional<Enum> {
    const auto found = std::ranges::find(names, canonical_choice(text, names));
    if (found == names.end()) return std::nullopt;
    return static_cast<Enum>(found - names.begin());
  };
  return one_of(member, names, parse, [count = names.size()](Enum value) {
    return static_cast<std::size_t>(value) < count;
  });
}

/// The help lists the `usual` values before `others`.
Field free_text(auto Settings::*member, const char* others,
                const std::vector<std::string>& usual = {}) {
  return {.type = SettingType::text,
          .values = fmt::format("{}{}", fmt::join(usual, ", "), others),
          .parse = parser(member, [](auto text) { return std::optional(std::string(text)); }),
          .choices = usual};
}

Field entry(std::map<std::string, std::string> Settings::*member, const char* key) {
  return {SettingType::entry, "name=value", [=](Settings& settings, std::string_view text) {
            // FFmpeg compares each new entry with all the others.
            constexpr std::size_t most = 1000;
            const std::size_t equals = text.find('=');
            if (equals == 0 || equals == std::string_view::npos) return false;
            auto& entries = settings.*member;
            const std::string name(trimmed(text.substr(0, equals)));
            if (entries.size() >= most && !entries.contains(name))
              refuse("{} cannot be \"{}\"; it takes at most {} entries", key, text, most);
            entries.insert_or_assign(name, std::string(trimmed(text.substr(equals + 1))));
            return true;
          }};
}

bool is_usable_rate(FrameRate rate) {
  constexpr int largest_term = 1'000'000;
  return rate.seconds > 0 && rate.per_second() >= 0.01 && rate.per_second() <= 1000 &&
         std::max(rate.frames, rate.seconds) <= largest_term;
}

bool is_usable_size(Size size) {
  return std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= max_side;
}

std::optional<CropRect> parse_crop(std::string_view text) {
  if (canonical_choice(text, {"none"}) == "none") return CropRect{};
  return parse_rectangle<CropRect>(text);
}

bool is_usable_crop(const CropRect& crop) {
  return crop == CropRect{} ||
         (is_usable_size({crop.width, crop.height}) && std::min(crop.x, crop.y) >= 0 &&
          std::max(crop.x, crop.y) <= max_side);
}

// Each side is a number of frames, or a time with its unit.
bool set_frame_range(Settings& settings, std::string_view text) {
  const std::size_t colon = text.find(':');
  if (std::ranges::count(text, ':') != 1) return false;
  const auto side = [&](std::string_view part,
                        std::int64_t otherwise) -> std::optional<std::int64_t> {
    if (trimmed(part).empty()) return otherwise;
    const std::optional<TimeSpan> span = parse_time(part);
    if (!span) return parse_whole_number(part);
    if (span->seconds > 0 && !settings.fps.is_set())
      refuse("set `fps` before a range in seconds, such as \"{}\"", text);
    return std::llround(std::min(span->frames + span->seconds * settings.fps.per_second(), 1e18));
  };
  const std::optional<std::int64_t> first = side(text.substr(0, colon), FrameRange{}.first);
  const std::optional<std::int64_t> end = side(text.substr(colon + 1), FrameRange{}.end);
  if (first && end) settings.frame_range = {*first, *end};
  return first && end;
}

bool is_usable_range(FrameRange range) {
  return range.first >= 0 && range.first < range.end && range.end <= FrameRange{}.end;
}

std::optional<Shard> parse_shard(std::string_view text) { return parse_pair<Shard>(text, "/"); }

bool is_usable_shard(Shard shard) { return shard.number >= 1 && shard.number <= shard.count; }

struct Row {
  const char* name;
  Field field;
  const char* default_value;
  const char* help;
};

std::vector<Row> make_rows() {
  using S = Settings;
  return {
      {"fps",
       checked_field(&S::fps, "0.01 to 1000, such as 60, 59.94 or 30000/1001", parse_rate,
                     is_usable_rate),
       "60", "The frame rate of the video."},
      {"mode", choice<Mode>(&S::mode, {"realtime", "offline"}), "realtime",
       "In realtime mode the video follows the clock, and capturing never waits. In offline mode "
       "frame n is placed at n/fps seconds, and no frame is dropped."},
      {"size",
       checked_field(
           &S::size,
           fmt::format("WIDTHxHEIGHT, each 1 to {}, or a name such as 720p or 4k", max_side),
           parse_size, is_usable_size),
       "the size of the crop, or of the first frame",
       "The size of the video. Frames of another size are scaled according to fit and filter."},
      {"crop",
       checked_field(&S::crop,
                     fmt::format("WIDTHxHEIGHT+X+Y, such as 640x360+100+50, each up to {}, or none",
                                 max_side),
                     parse_crop, is_usable_crop),
       "none",
       "Record only this rectangle, measured from the frame's top left corner. A rectangle that "
       "extends past an edge is moved inside the frame."},
      {"fit", choice<FitMode>(&S::fit, {"contain", "cover"}), "contain",
       "How to fit a frame whose aspect ratio differs from the video's: contain adds black bars, "
       "and cover cuts off the edges."},
      {"filter", choice<ScaleFilter>(&S::filter, {"smooth", "nearest"}), "smooth",
       "The scaling filter. Use nearest to keep pixel art sharp."},
      {"codec",
       free_text(&S::codec, ", or an FFmpeg encoder",
                 {"h264", "hevc", "vp9", "av1", "prores", "ffv1"}),
       "chosen by the file extension",
       "The video codec, or the name of a specific encoder such as libx264."},
      {"hardware",
       choice<Hardware>(&S::hardware, {"off", "auto", "nvenc", "vaapi", "qsv", "amf", "mf"}),
       "used in real time if it works",
       "Which GPU encoder to use. If you leave this unset, Reel skips the GPU when you name a "
       "software encoder, choose a preset or a CRF, or pass an encoder option. With auto (or "
       "codec=auto), Reel always tries the GPU, and warns if it falls back to software."},
      {"preset", free_text(&S::preset, "any preset of the encoder"),
       "chosen for the mode and the machine",
       "The encoder's trade-off between speed and file size. It sets cpu-used for VP9 and libaom, "
       "and the profile for ProRes."},
      {"quality", ranged(&S::quality, parse_number, 0, 100),
       "60 in real time, 75 offline, 100 for GIF",
       "The video quality, on a scale that all encoders share. Higher is better."},
      {"crf", ranged(&S::crf, parse_number, 0, 63), "chosen for the mode",
       "The video quality, on the encoder's own scale. Lower is better."},
      {"bitrate", amount(&S::bitrate, parse_bit_rate, "1k", "2000M"),
       "none for a file, 6M for a 1080p60 stream",
       "Encode at this constant bitrate, in bits per second. If quality or crf is also set, this "
       "is the maximum bitrate."},
      {"max-bytes", amount(&S::max_bytes, parse_bytes, "10k", "1000G"), "none",
       "The maximum number of bytes in each file. Reel lowers the quality, the frame rate and the "
       "resolution until the video fits. However, Reel never lowers a resolution that you have "
       "set, or a frame rate that you have set for a clip."},
      {"keyframe-interval", time_span(&S::keyframe_interval, 0, 600), "2",
       "The time between keyframes."},
      {"convert", choice<Convert>(&S::convert, {"auto", "cpu", "gpu"}), "auto",
       "Where RGB is converted to YUV. With auto, Reel converts on the GPU if the GPU has compute "
       "shaders or if the frames need scaling. Otherwise Reel converts on the CPU."},
      {"chroma", choice<Chroma>(&S::chroma, {"auto", "420", "422", "444"}), "auto",
       "The chroma subsampling. 444 keeps coloured text sharp, but many players cannot play it."},
      {"depth",
       one_of(&S::depth, {"8", "10"}, parse_whole_number,
              [](int bits) { return bits == 8 || bits == 10; }),
       "8 if the codec supports it", "The number of bits per colour component."},
      {"matrix", choice<Matrix>(&S::matrix, {"bt709", "bt601"}), "bt709",
       "The colour matrix that converts RGB to YUV."},
      {"range", choice<Range>(&S::range, {"limited", "full"}), "limited",
       "The range of the YUV values."},
      {"lossless", flag(&S::lossless), "false", "Keep the exact RGB value of every pixel."},
      {"vfr", flag(&S::vfr), "false",
       "Use a variable frame rate: leave out repeated and unchanged frames, but keep at least one "
       "frame per second."},
      {"alpha", flag(&S::alpha), "false", "Keep the alpha channel."},
      {"source-alpha", choice<AlphaKind>(&S::source_alpha, {"auto", "straight", "premultiplied"}),
       "auto",
       "Whether the captured colours are already multiplied by alpha. The value auto means "
       "straight."},
      {"output-alpha", choice<AlphaKind>(&S::output_alpha, {"auto", "straight", "premultiplied"}),
       "auto",
       "Whether the colours in the file are multiplied by alpha. The value auto means "
       "premultiplied for EXR, and straight otherwise."},
      {"hdr", flag(&S::hdr), "false", "Record HDR10: 10 bits, BT.2020, PQ and mastering metadata."},
      {"hdr-white", ranged(&S::hdr_white, parse_number, 1, 10000), "203",
       "The brightness of white (a linear value of 1), in nits."},
      {"hdr-peak", ranged(&S::hdr_peak, parse_number, 100, 10000), "1000",
       "The peak brightness of the mastering display, in nits. It is only metadata, and clips no "
       "pixels."},
      {"profile", choice<Profile>(&S::profile, {"none", "web", "editing", "archive", "readme"}),
       "none",
       "A group of defaults for one purpose. Any setting that you give overrides the profile."},
      {"motion-blur", ranged(&S::motion_blur, parse_whole_number, 1, 1024), "1",
       "The number of captures that are averaged, in linear light, into each video frame. Needs "
       "offline mode."},
      {"shutter", ranged(&S::shutter, parse_number, 1, 360), "360",
       "The shutter angle for motion blur, in degrees. 360 blurs over the whole frame interval, "
       "and film uses 180."},
      {"supersample", ranged(&S::supersample, parse_whole_number, 1, 8), "1",
       "How many times wider and taller the captured frames are than the video. Reel scales them "
       "down in linear light."},
      {"frame-range",
       {SettingType::text, "FIRST:END, such as 600:900, 600: or 10s:15s", set_frame_range,
        [](const S& settings) {
          return is_usable_range(settings.frame_range.value_or(FrameRange{}));
        }},
       "all",
       "Record only frames FIRST to END - 1, and their audio. Frames are numbered from 0. Needs "
       "offline mode."},
      {"shard", checked_field(&S::shard, "NUMBER/COUNT, such as 3/8", parse_shard, is_usable_shard),
       "none",
       "Split the frame range into COUNT equal shards, and record only shard NUMBER, counted from "
       "1. Combine the shards with reel join."},
      {"job", free_text(&S::job, "any text"), "none",
       "A label for the shards of one export, such as a version and a seed. Reel does not join or "
       "reuse a shard that has a different label."},
      {"animation-fps", ranged(&S::animation_fps, parse_whole_number, 1, 1000),
       "50 for GIF, 90 for WebP", "The maximum frame rate of a GIF, WebP or APNG."},
      {"plays", ranged(&S::plays, parse_whole_number, 0, 65535), "0",
       "How many times a GIF, WebP or APNG plays. 0 loops for ever."},
      {"colours", ranged(&S::colours, parse_whole_number, 4, 256), "256",
       "The maximum number of colours in each GIF frame. If you set it for a WebP, Reel reduces "
       "the WebP's colours as it would for a GIF."},
      {"dither", choice<Dither>(&S::dither, {"ordered", "diffusion", "none"}),
       "ordered at quality 100, otherwise none",
       "How a GIF is dithered. The ordered pattern does not flicker between frames."},
      {"audio-codec", choice<AudioCodec>(&S::audio_codec, {"auto", "aac", "opus", "flac", "pcm"}),
       "auto",
       "The audio codec. The value auto means Opus for WebM, FLAC for lossless MKV, PCM for "
       "lossless MOV, and AAC otherwise."},
      {"audio-bitrate", amount(&S::audio_bitrate, parse_bit_rate, "16k", "256k"), "80k",
       "The bitrate of each AAC or Opus channel, in bits per second."},
      {"overwrite", flag(&S::overwrite), "false",
       "Replace the output file if it exists. Without this, an existing file is an error."},
      {"replay", time_span(&S::replay, 1, 7200), "none",
       "Keep this much of the latest video in memory, so that you can save it as a replay."},
      {"replay-bytes", amount(&S::replay_bytes, parse_bytes, "10k", "64G"), "500M",
       "The memory limit of the replay buffer. At the limit, the buffer holds less time than "
       "replay asks for."},
      {"split-time", time_span(&S::split_time, 1, 1e6), "none",
       "Start a new file each time the video reaches this length."},
      {"split-size", amount(&S::split_size, parse_bytes, "10k", "1000G"), "none",
       "Start a new file, at a keyframe, when the current file is about to exceed this many "
       "bytes."},
      {"title", free_text(&S::title, "any text"), "none", "The title in the video's metadata."},
      {"metadata", entry(&S::metadata, "metadata"), "none",
       "A metadata entry, such as artist=Name. May be given more than once."},
      {"threads", ranged(&S::threads, parse_whole_number, 1, 64), "chosen by the number of cores",
       "The maximum number of threads that convert colours. The encoder gets the same limit."},
      {"priority", choice<Priority>(&S::priority, {"normal", "low", "idle"}), "normal",
       "The priority of Reel's threads. With a lower priority, a busy CPU makes the "
       "video drop frames rather than slow the game."},
      {"option", entry(&S::options, "option"), "none",
       "An option to pass to the video encoder, such as tune=animation. May be given more than "
       "once."},
  };
}

const std::vector<Row>& rows() {
  static const auto* const table = new std::vector(make_rows());
  return *table;
}

const Row& row_for(std::string_view key) {
  const std::string name = canonical_key(key);
  std::vector<std::string_view> names;
  for (const Row& row : rows()) {
    if (name == row.name) return row;
    names.emplace_back(row.name);
  }
  if (const auto meant = suggestion_for(name, names))
    refuse("unknown setting \"{}\"; did you mean \"{}\"?", key, *meant);
  refuse("unknown setting \"{}\"; the keys are {}", key, fmt::join(names, ", "));
}

}  // namespace

Status Settings::set(std::string_view key, std::string_view value) {
  return attempt([&] {
    const Row& row = row_for(key);
    // A copy would make many calls quadratic, and no value depends on a setting but the rate.
    Settings trial{.fps = fps};
    if (!row.field.parse(trial, trimmed(value)) || !row.field.in_range(trial)) {
      refuse("{} cannot be \"{}\"; it takes {}", row.name, value, row.field.values);
    }
    row.field.parse(*this, trimmed(value));
  });
}

Status Settings::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    return attempt([&] { refuse("the setting \"{}\" is not of the form key=value", assignment); });
  }
  return set(assignment.substr(0, equals), assignment.substr(equals + 1));
}

std::span<const SettingKey> setting_keys() {
  static const auto* const table = [] {
    std::vector<SettingKey> keys;
    for (const auto& [name, field, default_value, help] : rows()) {
      keys.push_back({name, field.values, default_value, help, field.type == SettingType::flag,
                      field.type, field.choices});
    }
    return new std::vector(std::move(keys));
  }();
  return *table;
}

std::optional<bool> command::parse_flag(std::string_view text) { return reel::parse_flag(text); }

std::optional<Size> command::parse_size(std::string_view text) {
  const std::optional<Size> size = reel::parse_size(text);
  return size && is_usable_size(*size) ? size : std::nullopt;
}

std::string geometry_of(const Rect& crop) {
  return fmt::format("{}x{}+{}+{}", crop.size.width, crop.size.height, crop.x, crop.y);
}

void check_ranges(const Settings& settings) {
  for (const Row& row : rows()) {
    if (row.field.in_range(settings)) continue;
    refuse("the setting {} is out of range; it takes {}", row.name, row.field.values);
  }
}

}  // namespace reel
