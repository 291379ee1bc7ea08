/// @file
/// The settings of a recording. docs/settings.md gives the values and the default of each.
#pragma once

#include <reel/frame.hpp>
#include <reel/result.hpp>

#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reel {

/// How a recorder gives frames their times.
enum class Mode {
  realtime,  ///< The clock gives the times. A capture drops the frame rather than wait.
  offline,   ///< Frame n is at n/fps seconds. A capture waits rather than drop the frame.
};

/// Where RGB is converted to YUV.
enum class Convert { automatic, cpu, gpu };

/// The resolution of colour in the video. `yuv444` is the full resolution.
enum class Chroma { automatic, yuv420, yuv422, yuv444 };

/// The matrix that converts RGB to YUV.
enum class Matrix { bt709, bt601 };

/// The range of the YUV values.
enum class Range { limited, full };

/// The kind of hardware encoder. `mf` is Media Foundation. See docs/encoders.md.
enum class Hardware { off, automatic, nvenc, vaapi, qsv, amf, mf };

/// The audio codec. With `automatic`, the container decides.
enum class AudioCodec { automatic, aac, opus, flac, pcm };

/// The scheduling priority of Reel's threads, on Linux.
enum class Priority { normal, low, idle };

/// A set of defaults for one purpose. See docs/export.md.
enum class Profile { none, web, editing, archive, readme };

/// Whether colours are already multiplied by their alpha.
enum class AlphaKind { automatic, straight, premultiplied };

/// How a GIF approximates the colours that its palette lacks.
enum class Dither { ordered, diffusion, none };

/// A range of frame numbers, counted from 0.
struct FrameRange {
  std::int64_t first = 0;  ///< The first frame of the range.

  /// The frame after the last frame of the range. The default is the largest allowed value, and
  /// means that the range has no end.
  std::int64_t end = 1'000'000'000;

  /// Compares both fields.
  bool operator==(const FrameRange&) const = default;
};

/// A rectangle of a frame, in pixels. If all fields are zero, it is the whole frame.
struct CropRect {
  int x = 0;       ///< The distance from the frame's left edge.
  int y = 0;       ///< The distance from the frame's top edge.
  int width = 0;   ///< The width.
  int height = 0;  ///< The height.

  /// Compares all fields.
  bool operator==(const CropRect&) const = default;
};

/// One of several equal parts of a range of frames. See docs/shards.md.
struct Shard {
  int number = 1;  ///< Which part this is, from 1 to `count`.
  int count = 1;   ///< How many parts there are.
};

/// A field of Settings that remembers whether you have set it.
///
/// A profile or the first output fills in only the fields that are not set. Use a Setting as you
/// would use a `T`. It holds `T{}` until you set it. An assignment always counts as setting it. A
/// write through a pointer or a reference to the `T` counts only if the new value is not `T{}`.
template <class T>
class Setting {
 public:
  /// Makes a field that is not set.
  Setting() = default;

  /// Makes a field that is set to `value`.
  Setting(T value) : value_(value), assigned_(true) {}

  /// Makes a field that is set from an object that converts to `T`, such as a `std::atomic<bool>`.
  template <class Holder>
    requires(std::is_class_v<Holder> && std::convertible_to<const Holder&, T>)
  Setting(const Holder& holder) : value_(holder), assigned_(true) {}

  /// Returns true if the field has been set.
  bool is_set() const { return assigned_ || value_ != T{}; }

  /// Returns the value. Use it where the exact type is needed, as in `printf` or `std::max`.
  T value() const { return value_; }

  /// Lets you use the field as a `T`.
  operator T&() { return value_; }

  /// Lets you use the field as a `T`.
  operator const T&() const { return value_; }

  /// Returns the address of the value.
  T* operator&() { return &value_; }

  /// Returns the address of the value.
  const T* operator&() const { return &value_; }

  /// Lets you cast an enumeration's field to a number.
  template <class Number>
    requires(std::is_enum_v<T> && std::is_scalar_v<Number> && !std::same_as<Number, T>)
  explicit operator Number() const {
    return static_cast<Number>(value_);
  }

  /// Lets the fmt library print the field.
  friend T format_as(Setting setting) { return setting.value_; }

 private:
  T value_{};
  bool assigned_ = false;
};

/// A Setting whose type is a class. It derives from `T`, so it has the members of `T`.
template <class T>
  requires std::is_class_v<T>
class Setting<T> : public T {
 public:
  /// Makes a field that is not set.
  Setting() = default;

  /// Makes a field that is set to `value`.
  template <class Value>
    requires(!std::same_as<std::remove_cvref_t<Value>, Setting> && std::is_assignable_v<T&, Value>)
  Setting(Value&& value) : assigned_(true) {  // NOLINT(bugprone-forwarding-reference-overload)
    T::operator=(std::forward<Value>(value));
  }

  /// Makes a field that is set to `T(first, second)`.
  template <class First, class Second>
    requires std::constructible_from<T, First, Second>
  Setting(First first, Second second) : T(first, second), assigned_(true) {}

  /// Returns true if the field has been set.
  bool is_set() const { return assigned_ || value() != T{}; }

  /// Returns the field as a `T`.
  const T& value() const { return *this; }

 private:
  bool assigned_ = false;
};

/// How to record.
///
/// Each field has a key of the same name, with `-` in place of `_`. docs/settings.md gives the
/// values and the default of each key. Reel checks the fields when you pass them to a call such as
/// Recorder::start().
struct REEL_API Settings {
  Setting<FrameRate> fps{};         ///< The video's frame rate.
  Mode mode = Mode::realtime;       ///< Real-time or offline recording.
  std::optional<Size> size{};       ///< The video's size. Frames of another size are scaled.
  Setting<CropRect> crop{};         ///< The rectangle of each frame to keep.
  Setting<FitMode> fit{};           ///< How a frame of another aspect ratio is fitted.
  Setting<ScaleFilter> filter{};    ///< How frames are scaled.
  std::string codec{};              ///< A codec such as "h264", or an FFmpeg encoder's name.
  Setting<Hardware> hardware{};     ///< Whether to encode on the GPU, and with which encoder.
  std::string preset{};             ///< The encoder's trade-off between speed and size.
  std::optional<double> quality{};  ///< Constant quality from 0 to 100. Higher is better.
  std::optional<double> crf{};      ///< Constant quality on the encoder's scale. Lower is better.
  std::optional<std::int64_t> bitrate{};    ///< Bits per second. A cap if a quality is set too.
  std::optional<std::int64_t> max_bytes{};  ///< The largest size of a file, in bytes.
  double keyframe_interval = 2;             ///< Seconds from one keyframe to the next.
  Convert convert = Convert::automatic;     ///< Where RGB is converted to YUV.
  Chroma chroma = Chroma::automatic;        ///< The resolution of colour.
  std::optional<int> depth{};               ///< Bits per sample: 8 or 10.
  Matrix matrix = Matrix::bt709;            ///< The matrix that converts RGB to YUV.
  Range range = Range::limited;             ///< The range of the YUV values.
  Setting<bool> lossless{};                 ///< Whether to keep the exact RGB values.
  bool vfr = false;                         ///< Whether to leave out repeated and unchanged frames.
  Setting<bool> alpha{};                    ///< Whether to keep the alpha channel.
  AlphaKind source_alpha = AlphaKind::automatic;  ///< The kind of alpha in your frames.
  AlphaKind output_alpha = AlphaKind::automatic;  ///< The kind of alpha in the file.
  bool hdr = false;                               ///< Whether to write HDR10.
  double hdr_white = 203;                         ///< The brightness of white, in nits.
  double hdr_peak = 1000;                         ///< The mastering display's peak, in nits.
  Profile profile = Profile::none;                ///< A set of defaults for one purpose.
  int motion_blur = 1;   ///< How many captures are averaged into each frame, offline.
  double shutter = 360;  ///< How much of each frame the blur covers, in degrees of 360.
  int supersample = 1;   ///< Your frames are this many times the video's width and height.
  std::optional<FrameRange> frame_range{};  ///< The frames to keep, in offline mode.
  std::optional<Shard> shard{};             ///< Which part of the frame range to keep.
  std::string job{};                        ///< A label that all the shards of one export share.
  std::optional<int> animation_fps{};       ///< The highest frame rate of a GIF, WebP or APNG.
  Setting<int> plays{};               ///< How many times an animation plays. 0 means for ever.
  std::optional<int> colours{};       ///< The number of colours in each frame of a GIF.
  Setting<Dither> dither{};           ///< How a GIF is dithered.
  Setting<AudioCodec> audio_codec{};  ///< The audio codec.
  std::optional<std::int64_t> audio_bitrate{};  ///< Bits per second for each audio channel.
  Setting<bool> overwrite{};                    ///< Whether to replace an existing file.
  std::optional<double> replay{};           ///< How many seconds the replay buffer keeps in memory.
  std::int64_t replay_bytes = 500'000'000;  ///< The most bytes that the replay buffer holds.
  std::optional<double> split_time{};       ///< Starts a new file after this many seconds.
  std::optional<std::int64_t> split_size{};  ///< Starts a new file at about this size in bytes.
  Setting<std::string> title{};              ///< The video's title.
  std::map<std::string, std::string> metadata{};  ///< Other metadata, by name.
  std::optional<int> threads{};  ///< The most threads for conversion, and for the encoder.
  Setting<Priority> priority{};  ///< The priority of Reel's threads, on Linux.

  /// The video encoder's own options, by name. This field's key is `option`.
  std::map<std::string, std::string> options{};

  /// Sets one field from its key and its value as text.
  /// Fails if the key is unknown or the value is bad, and then changes nothing.
  Result<void> set(std::string_view key, std::string_view value);

  /// Sets one field from text of the form "key=value".
  /// Fails if the key is unknown or the value is bad, and then changes nothing.
  Result<void> set(std::string_view assignment);
};

/// The kind of value that a setting takes.
enum class SettingType {
  flag,    ///< True or false.
  choice,  ///< One of SettingKey::choices.
  number,  ///< A number.
  text,    ///< Text of the form that SettingKey::values describes.
  entry    ///< A "name=value" pair. The key may be given more than once.
};

/// Describes one setting, for help texts and user interfaces.
struct SettingKey {
  std::string name;           ///< The key, such as "fps".
  std::string values;         ///< The allowed values, as text for people.
  std::string default_value;  ///< The default, as text for people.
  std::string help;           ///< What the setting does.

  /// True if the value is true or false. On a command line, such a key needs no value.
  bool is_flag = false;

  SettingType type = SettingType::text;  ///< The kind of value.

  /// Every allowed value of a `choice`, or the usual values of a `text`.
  std::vector<std::string> choices{};
};

/// Returns the description of every setting. The descriptions are never freed.
/// Thread: any.
REEL_API std::span<const SettingKey> setting_keys();

}  // namespace reel
