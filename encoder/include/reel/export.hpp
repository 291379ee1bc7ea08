/// @file
/// Exporting a video at a fixed time step, and joining videos.
///
/// A shard is one part of an export that is divided between processes. docs/shards.md explains
/// shards.
#pragma once

#include <reel/gl.hpp>
#include <reel/overlay.hpp>
#include <reel/settings.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace reel {

/// Tells Export::draw what to draw, and where. With OpenGL, Reel has already bound the framebuffer,
/// and has set the viewport to cover it. The framebuffer has depth and stencil, and still holds
/// what was drawn last.
struct Moment {
  double time = 0;  ///< The game time to draw, in seconds. It increases with each call.
  double step = 0;  ///< The game time since the previous moment, in seconds.

  /// The frame's number in the whole video, even if you export only a part.
  std::int64_t frame = 0;

  int sub_frame = 0;              ///< With motion blur, the number of this moment within the frame.
  bool warming_up = false;        ///< True for a warm-up frame, which is not in the video.
  std::uint32_t framebuffer = 0;  ///< The OpenGL framebuffer to draw into.
  int width = 0;                  ///< The width to draw at: the video's width times `supersample`.
  int height = 0;  ///< The height to draw at: the video's height times `supersample`.
};

/// A buffer for one frame's audio, which Export::sound fills in. Each block starts where the
/// previous block ended. The buffer is valid until the callback returns.
struct SoundBlock {
  std::span<float> samples;  ///< Interleaved samples. They are all zero at first.
  std::int64_t first = 0;    ///< The index of the first sample in the whole video.
  double time = 0;           ///< The game time of the first sample, in seconds.
  double step = 0;           ///< The game time from one sample to the next, in seconds.
};

/// The state of an export. `skipped` means that an earlier run had already finished this shard.
enum class ExportState { running, finished, cancelled, failed, skipped };

/// How far an export has come.
struct ExportProgress {
  /// Whether the export is running, or how it ended.
  ExportState state = ExportState::running;

  std::int64_t frames_done = 0;  ///< The frames exported so far.
  std::int64_t frames = 0;       ///< The total number of frames to export.
  double seconds_spent = 0;      ///< The wall-clock time so far.
  double seconds_left = 0;       ///< An estimate of the time left, available after the first frame.
};

/// Describes what to export.
///
/// Reel calls the callbacks on the thread that calls Exporter::step() or Exporter::run(). If a
/// callback throws, the export fails with the exception's message, and the file keeps the frames so
/// far.
struct Export {
  /// Draws the game at one moment.
  std::function<void(const Moment&)> draw{};

  /// How much game time to export, in seconds. It may stay 0 if `frame-range` has an end.
  double duration = 0;

  double start = 0;  ///< The game time of frame 0, in seconds.
  double speed = 1;  ///< Below 1 is slow motion, and above 1 is time-lapse.

  /// How many frames to draw and discard, with their audio, before the first.
  int warm_up = 0;

  bool linear = false;  ///< True to draw linear light into half floats, as HDR needs.

  /// Fills in one frame's audio. Reel calls it after all the moments of that frame are drawn. If it
  /// is empty, the video has no audio.
  std::function<void(const SoundBlock&)> sound{};

  int sample_rate = 48000;  ///< The audio's sample rate.
  int channels = 2;         ///< The number of audio channels.

  /// Receives the progress after each frame and at the end. You can use show_progress().
  std::function<void(const ExportProgress&)> progress{};
};

class ExportRun;
class Vulkan;
struct VulkanImage;

/// Records a game at a fixed time step, however long each frame takes to draw.
///
/// Thread: any thread may call cancel(). Call the other functions on the thread on which the
/// context is current, or with Vulkan from one thread at a time.
class REEL_API Exporter {
 public:
  /// Prepares an export: creates an off-screen framebuffer, and reserves the path `output`. Call
  /// run() or step() to draw the frames. The mode is always offline, and the size is 1920x1080
  /// unless the `size` setting is given. With `motion-blur`, all the moments of a frame fall within
  /// the time that the shutter is open.
  /// Fails if the job, a setting or the path is bad. Nothing has then been drawn, and no file has
  /// changed.
  static Result<Exporter> start(const Gl& gl, const std::string& output, Export job,
                                const Settings& settings = {});

  /// Prepares an export from your Vulkan image `target`. Export::draw must submit its drawing to
  /// the device's queue, and leave the image in the layout that `target` names. Unless the `size`
  /// setting is given, the video has the target's size divided by `supersample`.
  /// Fails as the OpenGL overload does.
  static Result<Exporter> start(const Vulkan& vulkan, const VulkanImage& target,
                                const std::string& output, Export job,
                                const Settings& settings = {});

  /// Takes over the export of `other`.
  Exporter(Exporter&& other) noexcept;

  /// Finishes this exporter's file, and takes over the export of `other`.
  Exporter& operator=(Exporter&& other) noexcept;

  /// Finishes the file with the frames so far.
  ~Exporter();

  /// Exports all remaining frames, and finishes the file. A cancelled export is not an error.
  /// Fails if a callback throws, or if a frame cannot be read, encoded or written.
  Result<void> run();

  /// Exports one frame, for a program that runs its own loop. The value is true while there is more
  /// to do, and false when the file is finished.
  /// Fails as run() does.
  Result<bool> step();

  /// Ends the export after the current frame, and leaves a file that plays. A signal handler may
  /// call this function.
  void cancel() noexcept;

  /// Sets the overlay, as Recorder::set_overlay() does. You may call it from Export::draw.
  Result<void> set_overlay(const Overlay& overlay);

  /// Starts a chapter, as Recorder::mark() does. You may call it from Export::draw.
  Result<void> mark(const std::string& title);

  /// Adds another file that is made from the same frames, and is finished when the export ends.
  /// Fails if the settings are bad or the export has ended.
  Result<void> add_output(const std::string& output, const Settings& settings = {});

  /// Returns how far the export has come.
  ExportProgress progress() const;

  /// Returns the export's statistics so far.
  Stats stats() const;

 private:
  explicit Exporter(std::unique_ptr<ExportRun> run);
  std::unique_ptr<ExportRun> run_;
};

/// Shows an export's progress on standard error. On a terminal, it draws a bar with the time left.
/// Otherwise it writes a line for each tenth of the export. Call it after every frame.
/// Thread: any.
REEL_API void show_progress(const ExportProgress& progress) noexcept;

/// Checks whether `output` is already the complete shard that these settings would record. A
/// program that records shards with a Recorder can then skip the run. With `overwrite`, the answer
/// is always false.
/// Thread: any.
/// Fails if the settings are bad.
REEL_API Result<bool> shard_is_finished(const std::string& output, const Settings& settings);

/// Returns the frames that these settings keep: `frame-range`, or the shard's share of that range.
/// A program that records shards with a Recorder can stop at the end of the range.
/// Thread: any.
/// Fails if the settings are bad.
REEL_API Result<FrameRange> frames_kept(const Settings& settings);

/// Joins videos into one file, and returns when it is complete. The video is copied, and the audio
/// is encoded once. Shards may be given in any order. Other videos are joined in the order given.
/// Only the settings `overwrite`, `audio-codec`, `audio-bitrate`, `title` and `metadata` apply.
/// Thread: any.
/// Fails if the parts do not fit together. The error names the part at fault, and no file has
/// changed.
REEL_API Result<void> join(const std::string& output, const std::vector<std::string>& parts,
                           const Settings& settings = {});

}  // namespace reel
