/// @file
/// The deck: record, pause, replay and screenshot buttons for a game.
#pragma once

#include <reel/reader.hpp>
#include <reel/recorder.hpp>

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace reel {

class DeckState;

/// A message for the player, about a file that was saved or about an error.
struct Notice {
  std::string text;     ///< The message.
  bool failed = false;  ///< True if the message reports an error.
};

/// How a Deck records, and where it puts its files.
struct DeckOptions {
  std::string folder = "clips";   ///< The folder for dated files. Reel creates it when needed.
  std::string extension = "mp4";  ///< Selects the format of recordings and replays.

  /// The settings of each recorder. With `replay`, the encoder runs from the first frame, and
  /// recordings share that encoder.
  Settings settings{};

  /// The deck calls this for each new recorder, before its first frame.
  std::function<void(Recorder&)> on_start{};

  /// The deck calls this for each new notice, from within one of the deck's own functions.
  std::function<void(const Notice&)> on_notice{};

  /// Whether a recorder that has no audio at its first frame gets a silent stereo track. A file
  /// cannot gain tracks later, so this track lets you add audio late. If your program never has
  /// audio, you can set this to false.
  bool silent_track = true;
};

/// Record, pause, replay and screenshot controls for a game's hotkeys and menus.
///
/// A deck owns a recorder, gives files dated names, and finishes them in the background. It reports
/// each saved file and each error as a Notice. Destroy the deck before its context or device. In a
/// forked child, calls on an inherited deck fail, and its destructor neither waits nor gives a
/// notice.
///
/// Thread: the one on which the context is current, or with Vulkan one thread at a time. Only
/// finish(), the destructor and a call that starts a recorder wait.
class REEL_API Deck {
 public:
  /// How many notices notices() keeps.
  static constexpr std::size_t max_notices = 4;

  /// Creates a deck for an OpenGL context.
  explicit Deck(Gl gl, DeckOptions options = {});

  /// Creates a deck for a Vulkan device.
  explicit Deck(const Vulkan& vulkan, DeckOptions options = {});

  /// Creates a deck for an OpenGL context. The Reader is ignored, because a deck has its own.
  Deck(Gl gl, Reader& /*reader*/, DeckOptions options = {})
      : Deck(std::move(gl), std::move(options)) {}

  /// A deck cannot be copied or moved.
  Deck(const Deck&) = delete;

  /// A deck cannot be assigned.
  Deck& operator=(const Deck&) = delete;

  /// Calls finish().
  ~Deck();

  /// Gives the deck the frame that you have just drawn. Call it for every frame, before the buffer
  /// swap, even while nothing is being recorded.
  /// Fails as Recorder::capture() does.
  Result<void> capture(const Source& source);

  /// Gives the deck a Vulkan image. Call it for every frame, even while nothing is being recorded.
  /// Fails as Recorder::capture() does.
  Result<void> capture(const VulkanImage& image, const VulkanCommands& commands);

  /// Adds an audio source to the running recording and to all later recordings. The source stays
  /// until you destroy its last copy. Audio that you push while nothing is being recorded is
  /// discarded. If the running recording lacks the source's track, the source is mixed into the
  /// first track.
  /// Fails if the format is bad.
  Result<AudioSource> add_audio(const AudioFormat& format);

  /// Starts recording to a file or a stream. If `output` is empty, the file gets a dated name.
  /// Fails if recording() or stopping() is true, or if the recording cannot start.
  Result<void> record(std::string output = {});

  /// Ends the recording, and finishes its file in the background. A replay buffer keeps running.
  void stop();

  /// Stops the recording if one is running. Otherwise it starts recording to a dated file.
  void toggle_recording() { recording() ? stop() : void(record()); }

  /// Pauses or resumes both the recording and the replay buffer.
  void toggle_pause();

  /// Starts a chapter named `title`, if a recording or a replay buffer is running.
  void mark(const std::string& title);

  /// Saves a span of the replay buffer to a dated file whose name starts with `prefix`. The default
  /// span is the whole buffer. The deck needs the `replay` setting.
  void save_replay(ReplaySpan span = {}, const std::string& prefix = "replay");

  /// Saves a clip of the replay buffer to a dated file, as Recorder::save_clip() does. If
  /// `extension` is empty, DeckOptions::extension is used. The outcome also becomes a notice.
  Clip save_clip(ReplaySpan span, const std::string& extension = {}, const Settings& settings = {});

  /// Saves the next captured frame to a dated PNG file.
  void screenshot();

  /// Stops the recording and the replay buffer, and waits until every file is finished.
  /// Fails if one of the deck's recorders has failed. It returns the first such error.
  Result<void> finish();

  /// Returns true while a file or a stream is being recorded.
  bool recording() const { return output().has_value(); }

  /// Returns true while the recorder is stopping. No recording can start during that time.
  bool stopping() const;

  /// Returns true while the recording and the replay buffer are paused.
  bool paused() const;

  /// Returns true while a replay buffer is running.
  bool has_replay() const;

  /// Returns the deck's recorder, or null if neither a recording nor a replay buffer is running.
  /// The pointer is valid until the next call on the deck. Do not stop the recorder.
  Recorder* recorder();

  /// Returns the running recording's file or stream, if there is one.
  const std::optional<Output>& output() const;

  /// Returns the latest recording's path, or its URL without secrets.
  const std::string& name() const;

  /// Returns the latest recorder's statistics.
  Stats stats() const;

  /// Returns how many files are being finished in the background.
  std::size_t saving() const;

  /// Returns the latest notices, oldest first. There are at most #max_notices.
  const std::deque<Notice>& notices() const;

 private:
  std::unique_ptr<DeckState> state_;
};

}  // namespace reel
