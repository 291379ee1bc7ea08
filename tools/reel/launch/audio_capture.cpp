#include "tools/reel/launch/audio_capture.hpp"

#include <pulse/pulseaudio.h>
#include <unistd.h>

#include <algorithm>

namespace reel::launch {
namespace {

constexpr const char* tag_property = "reel.run";
constexpr pa_sample_spec stereo{PA_SAMPLE_FLOAT32NE, 48000, 2};
constexpr pa_usec_t block_length = 20'000;

AudioSource new_source(Recorder& recorder) {
  return recorder
      .add_audio({.rate = stereo.rate, .channels = stereo.channels, .format = SampleFormat::f32})
      .value();
}

void unref(pa_operation* operation) {
  if (operation != nullptr) pa_operation_unref(operation);
}

}  // namespace

struct AudioCapture::Stream {
  Stream(AudioSource sink, std::uint32_t index, pa_stream* opened)
      : source(std::move(sink)), monitored(index), stream(opened) {}
  Stream(const Stream&) = delete;
  ~Stream() {
    if (stream == nullptr) return;
    pa_stream_disconnect(stream);
    pa_stream_unref(stream);
  }

  pa_stream_state_t state() const {
    return stream != nullptr ? pa_stream_get_state(stream) : PA_STREAM_FAILED;
  }
  bool alive() const { return PA_STREAM_IS_GOOD(state()); }

  void drain() {
    const void* samples = nullptr;
    std::size_t bytes = 0;
    while (state() == PA_STREAM_READY && pa_stream_peek(stream, &samples, &bytes) == 0 &&
           bytes > 0) {
      if (samples != nullptr) source.push(samples, bytes / pa_frame_size(&stereo));
      pa_stream_drop(stream);
    }
  }

  AudioSource source;
  std::uint32_t monitored;
  pa_stream* stream;
};

// Tracks are fixed at the first frame, and the program may begin to play long after that.
AudioCapture::AudioCapture(Recorder& recorder)
    : recorder_(recorder), tag_(fmt::format("run{}at{}", getpid(), monotonic_now().count())) {
  new_source(recorder_);
}

AudioCapture::~AudioCapture() = default;

void AudioCapture::follow(ChildEnvironment& environment) {
  // Each client library copies these into its streams' properties.
  environment.prepend("PULSE_PROP", fmt::format("{}={}", tag_property, tag_));
  if (!environment.has("PIPEWIRE_PROPS")) {
    environment.set("PIPEWIRE_PROPS", fmt::format("{{ {} = {} }}", tag_property, tag_));
  }

  // A stream that is moved to another output loses its listener, so changes count too.
  const auto on_event = [](pa_context* context, pa_subscription_event_type_t event,
                           std::uint32_t index, void* self) {
    if ((event & PA_SUBSCRIPTION_EVENT_TYPE_MASK) == PA_SUBSCRIPTION_EVENT_REMOVE) return;
    const auto on_info = [](pa_context*, const pa_sink_input_info* played, int, void* capture) {
      if (played != nullptr) static_cast<AudioCapture*>(capture)->capture_if_ours(*played);
    };
    unref(pa_context_get_sink_input_info(context, index, on_info, self));
  };
  pa_context_set_subscribe_callback(server_.context(), on_event, this);
  bool subscribed = false;
  const auto on_subscribed = [](pa_context*, int, void* flag) { *static_cast<bool*>(flag) = true; };
  unref(pa_context_subscribe(server_.context(), PA_SUBSCRIPTION_MASK_SINK_INPUT, on_subscribed,
                             &subscribed));
  server_.serve_until([&] { return subscribed; }, "cannot watch the sound server");
}

void AudioCapture::capture_if_ours(const pa_sink_input_info& played) {
  const char* tag = pa_proplist_gets(played.proplist, tag_property);
  const auto captures = [&](const Stream& capture) {
    return capture.monitored == played.index && capture.alive();
  };
  if (tag == nullptr || tag != tag_ || std::ranges::any_of(streams_, captures)) return;
  try {
    open(played.index, nullptr);
  } catch (const Failure& failure) {
    fmt::print(stderr, "reel: one of the program's sounds is not recorded: {}\n", failure.what());
  }
}

void AudioCapture::add_microphone(const std::string& device) {
  const Stream& capture = open(PA_INVALID_INDEX, device.empty() ? nullptr : device.c_str());
  const std::string failure =
      fmt::format("cannot open the microphone \"{}\"", device.empty() ? "default" : device);
  server_.serve_until([&] { return capture.state() != PA_STREAM_CREATING; }, failure);
  if (!capture.alive()) {
    fail(ErrorCode::system, "{}: {}; `pactl list short sources` shows them", failure,
         pa_strerror(pa_context_errno(server_.context())));
  }
  // With no input device, the default source is all that the speakers play.
  const char* opened = pa_stream_get_device_name(capture.stream);
  if (device.empty() && opened != nullptr && std::string_view(opened).ends_with(".monitor")) {
    fail(ErrorCode::system,
         "{}: it is {}, which is every program's sound; name one with --microphone-device", failure,
         opened);
  }
}

AudioCapture::Stream& AudioCapture::open(std::uint32_t monitored, const char* device) {
  AudioSource source = new_source(recorder_);
  Stream& capture =
      streams_.emplace_back(std::move(source), monitored,
                            pa_stream_new(server_.context(), "Recording", &stereo, nullptr));
  if (capture.stream == nullptr) return capture;
  constexpr auto any = static_cast<std::uint32_t>(-1);
  const auto block_bytes = static_cast<std::uint32_t>(pa_usec_to_bytes(block_length, &stereo));
  const pa_buffer_attr buffering{any, any, any, any, block_bytes};
  int flags = PA_STREAM_ADJUST_LATENCY;
  if (monitored != PA_INVALID_INDEX) {
    pa_stream_set_monitor_stream(capture.stream, monitored);
    flags |= PA_STREAM_DONT_MOVE;  // Else it could fall back to a microphone.
  }
  pa_stream_connect_record(capture.stream, device, &buffering,
                           static_cast<pa_stream_flags_t>(flags));
  return capture;
}

void AudioCapture::serve() {
  server_.serve();
  for (Stream& capture : streams_) capture.drain();
  streams_.remove_if([](const Stream& capture) { return !capture.alive(); });
  if (!server_.connected() && !std::exchange(lost_, true)) {
    fail(ErrorCode::system, "the sound server has gone, so the rest of the video is silent");
  }
}

}  // namespace reel::launch
