// The input's first letter says who sends the rest.
#include <sys/mman.h>

#include <cmath>

#include "encoder/network/rtmp_login.hpp"
#include "encoder/network/rtmp_publisher.hpp"
#include "tests/fuzz/fake_server.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tools/reel/cli/control.hpp"
#include "tools/reel/cli/program_audio.hpp"
#include "tools/reel/launch/frame_receiver.hpp"

namespace reel::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

// An RTMP server

constexpr const char* stream_url = "rtmp://me:word@server.invalid/live/s3cretKey";
constexpr const char* next_connection = "<next>";

void require_no_key(const std::optional<std::string>& error) {
  require_that(!error || error->find("s3cret") == error->npos, "no error has the key");
}

/// Each connection but for its handshake, with `next_connection` between them.
void check_rtmp(std::string_view input, bool adds_handshake) {
  fake_server = {};
  while (!input.empty() && fake_server.answers.size() < 4) {
    fake_server.answers.push_back((adds_handshake ? '\3' + std::string(3072, '\0') : "")
                                      .append(take_until(input, next_connection)));
  }
  const std::size_t connections = fake_server.answers.size();
  require_no_key(failure_of([] {
    const RtmpPublisher publisher{StreamAddress(stream_url)};
    fake_server.silences = 1;
    const std::string flv = "FLV\1\1\0\0\0\11\0\0\0\0\11\0\0\2\0\0\0\0\0\0\0ab\0\0\0\15"s;
    avio_write(publisher.context(), reinterpret_cast<const std::uint8_t*>(flv.data()),
               static_cast<int>(flv.size()));
    avio_flush(publisher.context());
    publisher.rethrow();
    require_that(fake_server.writes.back().ends_with("ab"), "the frame is sent");
  }));
  require_that(connections - fake_server.answers.size() <= 3, "a login takes three connections");
}

/// The text of a refusal.
void check_login(std::string_view input) {
  require_no_key(failure_of([&] {
    const std::string query = next_login_query(StreamAddress(stream_url), input);
    require_that(query_of(query)["user"] == "me", "the server cannot change the user", query);
    const std::string sent = amf::text("connect") + amf::object({{"app", query}});
    require_that(amf::read_command(sent).fields["app"] == query, "AMF reads back the same", query);
  }));
}

std::string chunks_of(RtmpMessage::Type type, const std::string& body) {
  std::string chunks = "\3\0\0\0"s + amf::big_endian(body.size(), 3) + bytes_of(type) + "\0\0\0\0"s;
  for (std::size_t at = 0; at < body.size(); at += 128)
    chunks += (at > 0 ? "\xc3" : "") + body.substr(at, 128);
  return chunks;
}

std::vector<std::string> rtmp_seeds() {
  const auto command = [](const char* name, double transaction, const std::string& value) {
    return chunks_of(RtmpMessage::command,
                     amf::text(name) + amf::number(transaction) + amf::null() + value);
  };
  const auto status = [&](const char* level, const char* code) {
    return command("onStatus", 0,
                   amf::object({{"level", level}, {"code", code}, {"description", "s3cretKey"}}));
  };
  const std::string stream = chunks_of(RtmpMessage::window_size, amf::big_endian(64, 4)) +
                             command("_result", 1, "") + command("_result", 4, amf::number(1));
  const std::string accepted = stream + status("status", "NetStream.Publish.Start") +
                               chunks_of(RtmpMessage::user_control, "\0\6ping"s) +
                               chunks_of(RtmpMessage::chunk_size, amf::big_endian(4096, 4));
  std::vector<std::string> seeds{"R" + accepted, "H\3",
                                 "R" + stream + status("error", "NetStream.Publish.BadName")};
  for (const std::string& kind : {"adobe"s, "llnw"s}) {
    const std::string challenge =
        "authmod=" + kind + " ?reason=needauth&salt=S&challenge=C&nonce=N&opaque=O";
    std::string login = "R";
    for (const std::string& refusal : {"need auth; authmod=" + kind, challenge})
      login += command("_error", 1, amf::object({{"description", refusal}})) + next_connection;
    seeds.insert(seeds.end(), {login + accepted, "L" + challenge});
  }
  return seeds;
}

// The preloaded library

constexpr int most_messages = 8;
constexpr std::size_t given_of_frame = offsetof(ipc::FrameMessage, gamma) + 4;
constexpr std::size_t given_of_message = sizeof(ipc::Message) + 8;

/// A length, and the first `given` bytes. The rest are zeros, so a short input has long messages.
std::string take_message(std::string_view& input, std::size_t given) {
  const std::size_t length = std::max<std::size_t>(1, take_number<std::uint16_t>(input));
  std::string message(take_bytes(input, given));
  message.resize(length);
  return message;
}

std::string message_seed(std::string start, std::size_t length, std::size_t given) {
  start.resize(given, '?');
  return bytes_of(static_cast<std::uint16_t>(length)) + start;
}

bool send_bytes(ipc::Channel& channel, const std::string& bytes, int attachment = -1) {
  return channel.send(std::as_bytes(std::span(bytes)), attachment);
}

// `reel` subtracts one time or tick from another.
void require_usable(Time time, std::int64_t tick) {
  require_that(time >= -ipc::for_ever / 2 && time <= ipc::for_ever / 2, "a time cannot overflow");
  require_that(tick >= ipc::before_start && tick <= INT64_MAX / 2, "a tick cannot overflow");
}

ipc::Descriptor take_memory(std::string_view& input) {
  switch (take_number<char>(input)) {
    case 'm': return ipc::new_memory_file(4096);
    case 's': return ipc::new_memory_file(4095);
    case 'e': return ipc::new_memory_file(0);
    case 'u': return ipc::Descriptor(memfd_create("unsealed", 0));
    default: return {};
  }
}

/// For each: a letter for the memory that comes with it, and the message.
void check_frames(std::string_view input) {
  std::filesystem::remove(scratch_folder() / ipc::frames_socket);
  launch::FrameReceiver receiver(scratch_folder(), {});
  auto [program, own] = ipc::Channel::pair();
  receiver.add_sender(std::move(own));
  for (int count = 0; count <= most_messages; ++count) {
    if (count < most_messages && !input.empty()) {
      const ipc::Descriptor memory = take_memory(input);
      send_bytes(program, take_message(input, given_of_frame), memory.get());
    } else {
      program.close();
    }
    for (const launch::FramePointer& frame : receiver.receive()) {
      const FrameView& view = frame->view;
      require_that(view.width >= 1 && view.height >= 1 && 4.0 * view.width * view.height <= 4096,
                   "a frame lies within its memory");
      require_that(view.format == PixelFormat::rgba8 || view.format == PixelFormat::bgra8,
                   "a frame has four bytes a pixel");
      require_usable(frame->time, frame->tick);
    }
  }
  require_that(!receiver.has_senders(), "a program that has gone is let go");
}

/// For each: a letter for what `reel` does before it, and the message.
void check_notes(std::string_view input) {
  static launch::MessageReceiver receiver(scratch_folder());
  auto [program, own] = ipc::Channel::pair();
  receiver.add_sender(std::move(own));
  cli::ProgramAudio audio;
  std::int64_t mixed = 0;
  const auto mix = [&] {
    constexpr int block = 480;
    require_that(audio.mix(block * mixed++, block).size() == std::size_t{2} * block,
                 "the mix is as long as was asked");
  };
  for (int count = 0; count < most_messages && !input.empty(); ++count) {
    const char action = take_number<char>(input);
    if (action == 'o') audio.set_origin(20s);
    if (action == 'm') mix();
    const std::string sent = take_message(input, given_of_message);
    send_bytes(program, sent);
    for (const launch::ReceivedMessage& message : receiver.receive()) {
      require_that(message.samples.size() == (sent.size() - sizeof(ipc::Message)) / sizeof(float),
                   "a message is whole");
      require_usable(message.time, message.tick);
      require_that(
          std::max(std::abs(1.0 * message.input.x), std::abs(1.0 * message.input.y)) <= 32768,
          "a place is one that X11 can give");
      require_that(bytes_of(message.input.down)[0] == message.input.down, "a key is up or down");
      failure_of([&] { audio.add(message); });
      receiver.answer(message.sender);
    }
  }
  audio.finish();
  mix();
  program.close();
  receiver.receive();
}

std::vector<std::string> preload_seeds() {
  using Kind = ipc::Message::Kind;
  const auto frame = [](const char* memory, const ipc::FrameMessage& message) {
    return memory + message_seed(bytes_of(message), sizeof message, given_of_frame);
  };
  const auto note = [](const char* action, const ipc::Message& message, std::size_t floats = 0) {
    return action + message_seed(bytes_of(message), sizeof message + sizeof(float) * floats,
                                 given_of_message);
  };
  const ipc::Message stereo{.kind = Kind::audio, .time = 20s, .audio = {1, 48000, 2}};
  const ipc::Message next{.kind = Kind::audio, .time = 20010ms, .audio = {1, 48000, 2}};
  const ipc::Message mono{.kind = Kind::audio, .time = 5s, .audio = {2, 44100, 1}};
  return {"F" + frame("m", {.size = {4, 4}}) + frame("-", {.size = {32, 32}}),
          "F" + frame("m", {.slot = 7, .kind = ipc::FrameMessage::Kind::memory}) +
              frame("-", {.slot = 7, .format = PixelFormat::bgra8, .size = {1, 1024}}),
          "N" + note("-", mono, 441) + note("o", stereo, 960) + note("m", next, 960),
          "N" + note("-", {.kind = Kind::hold, .tick = 3}) +
              note("-", {.kind = Kind::button, .input = {1, true, 0, 5, 6}})};
}

// reel ctl

/// A number of bytes to add at the end, in units of 128, and the request.
void check_control(std::string_view input) {
  const std::size_t padding = std::size_t{128} * take_number<std::uint8_t>(input);
  const std::string sent = std::string(input) + std::string(padding, 'a');
  auto [client, recording] = ipc::Channel::pair();
  if (sent.empty() || !send_bytes(client, sent)) return;
  const std::optional<std::string> error = failure_of([&, &channel = recording] {
    const cli::ControlMessage request = cli::ControlMessage::receive(channel).value();
    require_that(request.head == sent || request.head + '\0' + request.body == sent,
                 "a request is whole");
    const cli::SaveRequest clip = cli::save_request_from(request, {});
    require_that(clip.span.after <= Time{} && clip.span.before > -clip.span.after,
                 "a clip is in the past and has a length", sent);
    require_that(!failure_of([&] { check_ranges(clip.settings); }), "its settings are in range");
  });
  cli::ControlMessage{error ? "error" : "ok", error.value_or(sent)}.send_as_reply(recording);
  const cli::ControlMessage reply = cli::ControlMessage::receive(client).value();
  check_reply(reply.head, reply.body, sent);
}

void fuzz_messages(std::string_view input) {
  switch (take_number<char>(input)) {
    case 'H': return check_rtmp(input, false);
    case 'R': return check_rtmp(input, true);
    case 'L': return check_login(input);
    case 'F': return check_frames(input);
    case 'N': return check_notes(input);
    case 'C': return check_control(input);
    default: return;
  }
}

std::vector<std::string> messages_seeds() {
  std::vector<std::string> seeds = rtmp_seeds();
  for (const std::string& seed : preload_seeds()) seeds.push_back(seed);
  for (const std::string& request : good_requests) seeds.push_back("C\0"s + request);
  seeds.push_back("C\0save 10s\0a.gif\0fps=10\0ago=90f\0max-bytes=5M"s);
  return seeds;
}

}  // namespace

Fuzzer messages_fuzzer() { return {"messages", fuzz_messages, messages_seeds}; }

}  // namespace reel::test
