/// @file
/// Recording frames and audio to files, streams and a replay buffer.
#pragma once

#include <reel/audio.hpp>
#include <reel/clip.hpp>
#include <reel/frame.hpp>
#include <reel/gl.hpp>
#include <reel/output.hpp>
#include <reel/overlay.hpp>
#include <reel/pixels.hpp>
#include <reel/result.hpp>
#include <reel/settings.hpp>

#include <memory>
#include <string>

namespace reel {

class Recording;
class Vulkan;
struct VulkanCommands;
struct VulkanImage;

/// One recording, from start() to stop().
///
/// A call with a bad argument returns an error, and the recording continues. If the recording
/// itself fails, Reel finishes the file with the frames that it has, and every later call returns
/// the cause.
///
/// Thread: any thread may call status() and stats(). Call the other functions from one thread at a
/// time. Some functions also need the OpenGL context to be current, and say so.
class REEL_API Recorder {
 public:
  /// Starts recording frames from an OpenGL context. `output` is a path, or a URL that starts with
  /// `rtmp://`, `rtmps://` or `srt://`. With the `replay` setting, `output` may be empty.
  /// Thread: any. If the context is current on this thread, Reel starts compiling shaders and
  /// allocates its buffers now, so that capture() does not have to. Otherwise it makes no OpenGL
  /// call.
  /// Fails if a setting is bad or the path cannot be written. No file has then changed.
  static Result<Recorder> start(const Gl& gl, const std::string& output,
                                const Settings& settings = {});

  /// Starts a recording that takes frames from memory through submit(), and needs no context.
  /// Fails if a setting is bad or the path cannot be written. No file has then changed.
  static Result<Recorder> start(const std::string& output, const Settings& settings = {});

  /// Starts a recorder that gives each frame to `callback` instead of encoding it. Frames are not
  /// scaled. Only the settings `fps`, `mode`, `crop` and `priority` apply.
  /// Fails if a setting is bad or the callback is empty.
  static Result<Recorder> start(const Gl& gl, FrameCallback callback,
                                const Settings& settings = {});

  /// Starts recording frames from a Vulkan device. Include `reel/vulkan.hpp` to use it. With
  /// Vulkan, no call needs a particular thread. It otherwise works as the OpenGL overload does.
  static Result<Recorder> start(const Vulkan& vulkan, const std::string& output,
                                const Settings& settings = {});

  /// Starts a recorder that gives each frame of a Vulkan device to `callback`. It otherwise works
  /// as the OpenGL overload does.
  static Result<Recorder> start(const Vulkan& vulkan, FrameCallback callback,
                                const Settings& settings = {});

  /// Takes over the recording of `other`.
  Recorder(Recorder&& other) noexcept;

  /// Stops this recording, and takes over the recording of `other`.
  Recorder& operator=(Recorder&& other) noexcept;

  /// Stops the recording if it is still running, and waits for its files.
  ~Recorder();

  /// Starts reading the frame that you have just drawn, if a frame is due. Call it before the
  /// buffer swap. After the first frame, an empty source, as from a minimised window, makes the
  /// video repeat its last frame. Never waits in real-time mode.
  /// Thread: the one on which the context is current.
  /// Fails if the source cannot be read, or if the recording has already failed. A dropped frame is
  /// not an error.
  Result<void> capture(const Source& source);

  /// Starts reading a Vulkan image, if a frame is due. As `commands`, pass a command buffer to
  /// record into, the `VkPresentInfoKHR` that is about to show the image, or `{}`. VulkanCommands
  /// has the rules for each. Never waits in real-time mode.
  /// Fails if the image cannot be read, or if the recording has already failed.
  Result<void> capture(const VulkanImage& image, const VulkanCommands& commands);

  /// Collects the frames that the GPU has finished, as capture() also does. You need it only while
  /// your program draws nothing, and only if the context has no persistently mapped buffers. Never
  /// waits.
  /// Thread: the one on which the context is current.
  /// Fails if the recording has already failed.
  Result<void> poll();

  /// Records a frame from memory, if a frame is due. You can reuse the pixels when the call
  /// returns. Never waits in real-time mode.
  /// Fails if the view is bad, or if the recording has already failed.
  Result<void> submit(const FrameView& frame);

  /// Records a frame from memory that was drawn earlier, for example by another process. If `drawn`
  /// is less than half a second ago, the frame goes into the video at that time, in sync with the
  /// audio. Reel does not copy the pixels. The call waits until they are converted, so do not make
  /// it on a render thread.
  /// Fails as submit() does, or if `frame.time` is set.
  Result<void> relay(const FrameView& frame, std::chrono::steady_clock::time_point drawn);

  /// Sets the image that is drawn over the following frames. Reel copies the image, and you may
  /// change it for every frame. An overlay without pixels removes the image. For the first overlay,
  /// Reel prepares a shader as start() does.
  /// Fails if the overlay is bad, and then keeps the previous overlay.
  Result<void> set_overlay(const Overlay& overlay);

  /// Waits for the frames that are still on the GPU, and frees Reel's OpenGL or Vulkan objects. The
  /// recording continues, and repeats its last frame. Call it before you destroy the context,
  /// unless you call stop() first.
  /// Thread: as for stop().
  /// Fails if the recording has already failed.
  Result<void> detach();

  /// Continues the recording with frames from another context. It prepares shaders and buffers as
  /// start() does.
  /// Fails if the recorder still has a context or a device. Call detach() first.
  Result<void> attach(const Gl& gl);

  /// Continues the recording with frames from a Vulkan device.
  /// Fails if the recorder still has a context or a device. Call detach() first.
  Result<void> attach(const Vulkan& vulkan);

  /// Waits for every frame, and finishes the files. If no frame was recorded, no file is left.
  /// Thread: the one on which the context is current. On any other thread, Reel makes no OpenGL
  /// call. The frames that are still on the GPU are then kept only if the context has persistently
  /// mapped buffers.
  /// Fails if the recording or any of its outputs has failed.
  Result<void> stop();

  /// Stops the recording, and finishes its files in the background. The result holds any error that
  /// stop() would return. Keep the recorder until the result is ready, because its destructor
  /// waits. If the context has no persistently mapped buffers, keep calling capture() or poll(),
  /// which collect the last frames from the GPU.
  Pending<void> stop_async();

  /// @name Controlling a running recording
  /// In real-time mode, none of these calls waits for the GPU, the encoder, the disk or the
  /// network. The calls that change the recording fail if it has stopped or failed.
  /// @{

  /// Pauses the recording. Reel ignores frames and audio until resume(), and the video has no gap.
  /// A stream stays connected, and sends the last frame with silence.
  Result<void> pause();

  /// Ends a pause.
  Result<void> resume();

  /// Returns true while the recording is paused.
  bool paused() const;

  /// Pauses the recording as of an earlier moment, for use with relay(). `moment` may be up to half
  /// a second ago, but the pause never starts before the last frame. If you stop next, the video
  /// ends where the pause starts, however late you call stop().
  Result<void> pause_since(std::chrono::steady_clock::time_point moment);

  /// Starts a chapter named `title` at the next frame.
  /// Fails if the title is longer than 1000 bytes, or if there are already 100,000 markers.
  Result<void> mark(const std::string& title);

  /// Continues every file in a new file from the next frame: run.mp4, run_002.mp4 and so on.
  Result<void> split();

  /// Adds an audio source.
  /// Fails if the format is bad, or if it names a new track after the first frame was recorded.
  Result<AudioSource> add_audio(const AudioFormat& format);

  /// Adds a file or a stream, which starts at the next frame. The output shares the recorder's
  /// encoder if its format can hold the codecs in use. For a stream to share, `bitrate` must be set
  /// too. Otherwise the output gets an encoder of its own.
  ///
  /// Reel opens the file in the background, so a bad path is reported later, by Output::status()
  /// and stop(). A failed output does not end the recording as long as another output works or
  /// there is a replay buffer.
  Result<Output> add_output(const std::string& output);

  /// Adds a file or a stream that encodes the same frames with its own settings. Its `fps` is
  /// limited to the first output's rate, and its `crop` is cut from the captured frame. The
  /// settings `mode`, `convert`, `priority` and `replay` do not apply. Unless you set them, it
  /// inherits `fps` and the other settings that docs/outputs.md lists.
  Result<Output> add_output(const std::string& output, const Settings& settings);

  /// Returns the output that the recorder was started with.
  /// Fails if the recorder was started without an output.
  Result<Output> first_output() const;

  /// Saves a span of the replay buffer to `path`, in the background. The replay starts at a
  /// keyframe, so it can start up to `keyframe-interval` early. It has the size of its largest
  /// frame. You can also save a replay after stop().
  /// Fails if the recorder was started without the `replay` setting, or if the span or the path is
  /// bad.
  Pending<void> save_replay(const std::string& path, ReplaySpan span = {});

  /// Saves a span of the replay buffer, cut to the exact frame and in any format. It works as
  /// reel::save_clip() does for a file. The clip inherits `overwrite`, `title`, `metadata`,
  /// `threads`, `lossless` and `max-bytes` from the recorder. stop() waits for unfinished clips.
  /// Fails as save_replay() does, or if a setting is bad.
  Clip save_clip(const std::string& path, ReplaySpan span = {}, const Settings& settings = {});

  /// Decodes the frame from `ago` before now out of the replay buffer. The result is RGBA, scaled
  /// down to fit in `box`.
  /// Fails if there is no replay buffer, or if the buffer no longer has the frame.
  Pending<Pixels> thumbnail(Size box, Time ago = {});

  /// Returns the name of the FFmpeg encoder in use, such as "libx264". If Reel chooses a hardware
  /// encoder, its name appears once the first frames are encoded. The string is never freed.
  const char* encoder_name() const;

  /// Returns success, or the error with which the recording has failed.
  Result<void> status() const;

  /// Returns the recording's statistics so far.
  Stats stats() const;

  /// @}

 private:
  friend Recording& recording_of(const Recorder& recorder);
  explicit Recorder(std::unique_ptr<Recording> recording);
  std::unique_ptr<Recording> recording_;
};

}  // namespace reel
