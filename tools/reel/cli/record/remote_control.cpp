#include "tools/reel/cli/record/remote_control.hpp"

#include <reel/reel.hpp>

#include <future>

#include "encoder/recorder/plan.hpp"
#include "tools/reel/cli/frame_copy.hpp"
#include "tools/reel/cli/record/summary.hpp"

namespace reel::cli {
namespace {

constexpr std::size_t max_clients = 16;

auto at_once(std::string text = {}) {
  return [text = std::move(text)] { return std::optional(text); };
}

auto when_done(std::vector<Pending<void>> operations, std::string text = {}) {
  return
      [operations = std::move(operations), text = std::move(text)]() -> std::optional<std::string> {
        for (const Pending<void>& operation : operations) {
          if (!operation.ready()) return std::nullopt;
          operation.result().value();
        }
        return text;
      };
}

}  // namespace

RemoteControl::RemoteControl(const std::filesystem::path& folder, const RecordRequest& request,
                             RecordWriter& writer, const launch::FrameReceiver& frames)
    : request_(request), writer_(writer), frames_(frames), listener_(folder / control_socket) {}

void RemoteControl::add_descriptors(std::vector<pollfd>& descriptors) const {
  if (clients_.size() < max_clients) descriptors.push_back({listener_->descriptor(), POLLIN, 0});
  for (const Client& client : clients_) {
    if (!client.answer) descriptors.push_back({client.channel.descriptor(), POLLIN, 0});
  }
}

void RemoteControl::serve() {
  while (listener_ && clients_.size() < max_clients) {
    std::optional<ipc::Channel> channel = listener_->accept();
    if (!channel) break;
    clients_.push_back({std::move(*channel)});
  }
  clients_.remove_if([&](Client& client) { return !serve_client(client); });
}

void RemoteControl::serve_clips() {
  clients_.remove_if([&](Client& client) { return client.clip && !serve_client(client); });
}

void RemoteControl::close(const Status& outcome) {
  outcome_ = outcome;
  listener_.reset();
  clients_.remove_if([](const Client& client) { return !client.answer; });
  for (serve(); !clients_.empty(); serve())
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

// Returns whether the client still waits for its answer.
bool RemoteControl::serve_client(Client& client) {
  try {
    if (!client.answer) {
      const std::optional<ControlMessage> request = ControlMessage::receive(client.channel);
      if (!request) return !client.channel.ended();
      client.answer = request->head.starts_with("save") ? save_clip(*request, client)
                                                        : execute(request->head, request->body);
    }
    if (client.clip) follow_clip(client);
    const std::optional<std::string> text = client.answer();
    if (!text) return true;
    ControlMessage{"ok", *text}.send_as_reply(client.channel);
  } catch (const std::exception& failure) {
    ControlMessage{"error", failure.what()}.send_as_reply(client.channel);
  }
  return false;
}

RemoteControl::Answer RemoteControl::execute(const std::string& verb, const std::string& argument) {
  if (verb == "status")
    return at_once(report_of(request_, Summary(writer_, frames_.shared_state())));
  if (verb == "screenshot") return screenshot(argument);
  if (verb == "stream") return start_stream(argument);
  if (verb == "unstream") return end_streams();
  if (verb == "mark") return writer_.recorder().mark(argument).value(), at_once();
  if (verb == "split") return writer_.recorder().split().value(), at_once();
  if (verb == "pause" || verb == "resume" || verb == "toggle") {
    const bool pauses = verb == "toggle" ? !writer_.is_paused(RecordWriter::PauseReason::requested)
                                         : verb == "pause";
    writer_.set_paused(RecordWriter::PauseReason::requested, pauses);
    return at_once(pauses ? "paused" : "recording");
  }
  if (verb != "stop") refuse("this recording does not know the command \"{}\"", verb);
  stop_was_asked_ = true;
  return [this]() -> std::optional<std::string> {
    if (!outcome_) return std::nullopt;
    return outcome_->value(), "";
  };
}

std::string RemoteControl::clip_path(const std::string& given, const char* prefix,
                                     const char* extension) const {
  if (!given.empty()) return given;
  return dated_path(
             std::filesystem::absolute(request_.clips_folder.empty() ? "." : request_.clips_folder)
                 .lexically_normal(),
             prefix, extension)
      .value();
}

RemoteControl::Answer RemoteControl::save_clip(const ControlMessage& request, Client& client) {
  if (!request_.settings.replay)
    refuse("there is no replay buffer; start reel record with --replay TIME");
  // The first output's format is sure to hold the codecs.
  const bool has_file = !request_.outputs.empty() && !is_url(request_.outputs[0]);
  const std::string extension =
      has_file ? std::filesystem::path(request_.outputs[0]).extension() : ".mp4";
  const auto [name, span, settings] = save_request_from(request, request_.settings.fps.value());
  const std::string path = clip_path(name, "replay", extension.c_str() + 1);
  const Pending<void>& work =
      client.clip.emplace(writer_.recorder().save_clip(path, span, settings));
  return when_done({work}, path);
}

// A client that merely goes away leaves its clip to be saved.
void RemoteControl::follow_clip(Client& client) {
  if (client.channel.ended()) return;
  const std::optional<ControlMessage> message = ControlMessage::receive(client.channel);
  if (message && message->head == "cancel") client.clip->cancel();
  const int percent = static_cast<int>(100 * client.clip->progress());
  if (std::exchange(client.percent, percent) != percent)
    ControlMessage{"progress", std::to_string(percent)}.send(client.channel);
}

RemoteControl::Answer RemoteControl::screenshot(const std::string& argument) {
  const launch::FramePointer frame = writer_.started() ? writer_.latest() : frames_.held_back();
  if (!frame) refuse("the program has not drawn yet");
  const std::string path = clip_path(argument, "screenshot", "png");
  // The shim may have read no more than the video shows.
  const Picture whole = picture_of(frame->view);
  const Blending::Options blending = plan_blending(request_.settings);
  const Rect shown = blending.supersample > 1
                         ? Rect{0, 0, whole.size}
                         : blending.framing.part_of(whole.size, request_.settings.size);
  const auto write = [path, picture = FrameCopy(view_of(part_of(whole, shown))),
                      overwrite = request_.settings.overwrite] {
    write_image(picture.view(), path, overwrite).value();
  };
  return [path,
          written = std::async(std::launch::async, write).share()]() -> std::optional<std::string> {
    if (written.wait_for(Time{}) != std::future_status::ready) return std::nullopt;
    return written.get(), path;
  };
}

RemoteControl::Answer RemoteControl::start_stream(const std::string& url) {
  if (!is_url(url)) refuse("the stream's address is not a URL such as rtmp://example.com/live/KEY");
  std::erase_if(streams_,
                [](const Output& stream) { return stream.stats().state >= REEL_OUTPUT_FINISHED; });
  const Output stream = streams_.emplace_back(writer_.recorder().add_output(url).value());
  return [this, stream]() -> std::optional<std::string> {
    const Status status = stream.status();
    if (!status) stream.stop();
    status.value();
    if (stream.stats().state == REEL_OUTPUT_STARTING && !outcome_) return std::nullopt;
    return "";
  };
}

RemoteControl::Answer RemoteControl::end_streams() {
  if (streams_.empty()) refuse("no stream was begun by reel ctl stream");
  std::vector<Pending<void>> endings;
  for (const Output& stream : std::exchange(streams_, {})) endings.push_back(stream.stop());
  return when_done(std::move(endings));
}

}  // namespace reel::cli
