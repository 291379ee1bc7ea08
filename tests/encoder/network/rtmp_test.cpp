extern "C" {
#include <libavutil/base64.h>
#include <libavutil/md5.h>
}

#include <fmt/format.h>

#include <regex>

#include "base/errors.hpp"
#include "base/system.hpp"
#include "encoder/ffmpeg/tls.hpp"
#include "encoder/network/rtmp_publisher.hpp"
#include "tests/support/nginx.hpp"
#include "tests/support/rtmp_server.hpp"

namespace reel::test {
namespace {

constexpr const char* secret_key = "s3cretKey-0123456789";

std::string stream_one_frame(const std::string& url) {
  Result<Recorder> recorder = Recorder::start(url);
  if (!recorder) return outcome(recorder);
  recorder->submit(chart(0, small).view());
  return outcome(recorder->stop());
}

std::string url_of(const RtmpServer& server, const std::string& login = "") {
  return fmt::format("rtmp://{}127.0.0.1:{}/live/{}", login, server.port(), secret_key);
}

/// The server's side of a login as "me" with the password "pa55word".
std::string check_login(const std::string& kind, const std::string& application) {
  const auto given = [&](const std::string& name) {
    std::smatch match;
    std::regex_search(application, match, std::regex("[?&]" + name + "=([^&]*)"));
    return match.str(1);
  };
  const auto md5 = [&](const std::string& text) -> std::string {
    std::array<std::uint8_t, 16> sum{};
    std::array<char, 32> base64{};
    av_md5_sum(sum.data(), reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
    if (kind == "llnw") return fmt::format("{:02x}", fmt::join(sum, ""));
    return av_base64_encode(base64.data(), base64.size(), sum.data(), sum.size());
  };
  const std::string refusal = "[ AccessManager.Reject ] : [ authmod=" + kind + " ] : ";
  if (given("authmod") != kind) return "[ code=403 need auth; authmod=" + kind + " ] : ";
  if (given("response").empty())
    return refusal + "?reason=needauth&user=me&salt=S%41+==&challenge=C==&nonce=N&opaque=O+==";
  const std::string right = kind == "llnw"
                                ? md5(md5("me:live:pa55word") + ":N:00000001:" + given("cnonce") +
                                      ":auth:" + md5("publish:/live/_definst_"))
                                : md5(md5("meS%41+==pa55word") + "O+==" + given("challenge"));
  return given("user") == "me" && given("response") == right ? "" : refusal + "?reason=authfailed";
}

TEST(RtmpTest, AServerThatQuotesTheKeyGetsItIntoNoLog) {
  static std::mutex mutex;
  static std::string hosts_log;
  const auto hosts_callback = [](void*, int, const char* format, va_list arguments) {
    std::array<char, 1024> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    const std::lock_guard lock(mutex);
    hosts_log += line.data();
  };
  const LogCatcher log;
  const RtmpServer server({.refuses_keys = true});

  testing::internal::CaptureStderr();
  EXPECT_THAT(stream_one_frame(url_of(server)),
              AllOf(HasSubstr("the server refused the key"), Not(HasSubstr(secret_key))));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  av_log_set_callback(hosts_callback);
  hide_keys_in_ffmpeg_log();
  stream_one_frame(url_of(server));
  av_log_set_callback(av_log_default_callback);
  EXPECT_THAT(hosts_log, AllOf(HasSubstr("127.0.0.1"), Not(HasSubstr(secret_key))));
  EXPECT_THAT(log.messages(), Each(Not(HasSubstr(secret_key))));
}

TEST(RtmpTest, TheAddressesOfRealServicesArriveAsApplicationAndKey) {
  for (const auto& [application, before, after] :
       std::vector<std::array<std::string, 3>>{{"live2?backup=1", "", ""},
                                               {"live2?backup=1", "", "?token=a/b"},
                                               {"app", "", "?bandwidthtest=true"},
                                               {"rtmp", "FB-1-", "?s_bl=1&a=Ab/c+d=="},
                                               {"live/_definst_", "", ".flv"},
                                               {"live-bvc", "?streamname=1&key=", "&schedule=rtmp"},
                                               {"s", "123:", ""}}) {
    const LogCatcher log;
    RtmpServer server({});
    const std::string key = before + secret_key + after;
    const std::string url = fmt::format("rtmp://127.0.0.1:{}/{}", server.port(), application);
    EXPECT_EQ(stream_one_frame(url + "/" + key), "ok");
    const RtmpServer::Heard heard = server.stop();
    EXPECT_EQ(heard.url, url);
    EXPECT_EQ(heard.application, application);
    EXPECT_EQ(heard.key, key);
    EXPECT_TRUE(heard.video);
    EXPECT_TRUE(heard.pong);
    EXPECT_THAT(log.messages(), Each(Not(HasSubstr(secret_key))));
  }
}

TEST(RtmpTest, AUserAndPasswordLogInAsTheyDoWithFfmpeg) {
  for (const std::string kind : {"adobe", "llnw"}) {
    RtmpServer server({.refusal = std::bind_front(check_login, kind)});
    EXPECT_EQ(Process({"ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-i", "color=d=0.04",
                       "-f", "flv", url_of(server, "me:pa55word@")})
                  .wait(),
              0);
    EXPECT_EQ(stream_one_frame(url_of(server, "me:pa55word@")), "ok");
    EXPECT_THAT(stream_one_frame(url_of(server, "me:wr0ng@")),
                AllOf(HasSubstr("refused the user or the password"), Not(HasSubstr("wr0ng"))));
    EXPECT_THAT(stream_one_frame(url_of(server)), HasSubstr("wants a login"));
  }
}

TEST(RtmpTest, RtmpsChecksEachConnectionOfALogin) {
  if (on_windows) GTEST_SKIP() << "Windows trusts its own store, and no SSL_CERT_FILE";
  if (!attempt([] { require_tls_name_check("localhost"); })) GTEST_SKIP() << "no RTMPS here";
  const Folder folder;
  const std::string trusted = folder / "trusted.pem";
  std::atomic<bool> trust_ends = false;
  RtmpServer server({.refusal = [&](const std::string& application) {
    if (trust_ends) write_file(trusted, "");
    return check_login("adobe", application);
  }});
  const int tls_port = free_port();
  const Nginx front(folder / "unused", free_port(), tls_port, server.port());
  write_file(trusted, read_file(front.certificate()));
  set_environment("SSL_CERT_FILE", trusted);
  const std::string url = fmt::format("rtmps://me:pa55word@localhost:{}/live/", tls_port);
  EXPECT_EQ(stream_one_frame(url + "first"), "ok");
  trust_ends = true;
  EXPECT_THAT(stream_one_frame(url + "second"), HasSubstr("cannot stream to"));
  set_environment("SSL_CERT_FILE", "");
  EXPECT_EQ(server.stop().key, "first");
}

TEST(RtmpTest, RtmpsIsRefusedWhereFfmpegWouldNotCheckTheName) {
  const auto checks = [](const char* configuration, unsigned version, const char* host) {
    return attempt([&] { require_tls_name_check(host, {configuration, version}); }).ok();
  };
  constexpr unsigned ffmpeg_5 = AV_VERSION_INT(59, 27, 100);
  constexpr unsigned ffmpeg_7 = AV_VERSION_INT(61, 7, 100);
  constexpr unsigned ffmpeg_8 = AV_VERSION_INT(62, 3, 100);
  constexpr unsigned ffmpeg_9 = AV_VERSION_INT(63, 1, 102);
  EXPECT_FALSE(checks("--enable-gpl --enable-openssl", ffmpeg_7, "a.example"));
  EXPECT_FALSE(checks("--enable-gnutls --disable-gnutls --enable-openssl", ffmpeg_5, "a.example"));
  // On Windows the default is Schannel, but Wine's accepts any certificate.
  const bool under_wine = os::load_function("ntdll.dll", "wine_get_version") != nullptr;
  EXPECT_EQ(checks("", ffmpeg_9, "a.example"), on_windows && !under_wine);
  EXPECT_TRUE(checks("--disable-gnutls --enable-openssl", ffmpeg_8, "1.example"));
  EXPECT_TRUE(checks("--enable-mbedtls", ffmpeg_5, "a.example"));
  for (const char* numeric : {"127.0.0.1", "[::1]", "2130706433", "0x7f.0x1"}) {
    EXPECT_TRUE(checks("--enable-gnutls", ffmpeg_5, numeric));
    EXPECT_FALSE(checks("--enable-openssl", ffmpeg_8, numeric));
    EXPECT_TRUE(checks("--enable-openssl", ffmpeg_9, numeric));
    EXPECT_FALSE(checks("--enable-mbedtls", ffmpeg_9, numeric));
  }
}

// After 4 hours and 40 minutes, a timestamp no longer fits in a chunk's header.
TEST(RtmpTest, LargeFramesArriveWholeAfterFiveHours) {
  const Folder folder;
  ASSERT_EQ(Process({"ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-i",
                     "testsrc=s=160x120:r=5:d=2,noise=alls=50:allf=t", "-output_ts_offset", "16776",
                     "-q:v", "2", folder / "sent.flv"})
                .wait(),
            0);
  const std::string url = fmt::format("rtmp://127.0.0.1:{}/live/key", free_port());
  Process listener({"ffmpeg", "-nostdin", "-v", "quiet", "-listen", "1", "-i", url, "-copyts", "-c",
                    "copy", folder / "got.flv"});
  std::optional<RtmpPublisher> publisher;
  ASSERT_TRUE(
      eventually([&] { return attempt([&] { publisher.emplace(StreamAddress(url)); }).ok(); }));
  for (const char byte : read_file(folder / "sent.flv")) {
    publisher->restart_timer();
    avio_w8(publisher->context(), byte);
    if (byte == 0) avio_flush(publisher->context());
  }
  avio_flush(publisher->context());
  publisher->rethrow();
  publisher.reset();
  listener.wait();

  const DecodedVideo sent = decode(folder / "sent.flv");
  const DecodedVideo got = decode(folder / "got.flv");
  ASSERT_EQ(got.frames.size(), 10U);
  EXPECT_EQ(got.ticks({5, 1}), sent.ticks({5, 1}));
  EXPECT_EQ(got.frames.back().samples, sent.frames.back().samples);
}

TEST(RtmpTest, ASlipInAnAddressShowsNoSecret) {
  const std::string key = secret_key;
  testing::internal::CaptureStderr();
  for (const std::string& url :
       {"rtmp://127.0.0.1:1935" + key, "rtmp://me:" + key + "/x@127.0.0.1/live/a",
        "srt://127.0.0.1:9?mode=caller?streamid=" + key,
        "srt:127.0.0.1:9?passphrase=" + key + "&streamid=a://b",
        "me:" + key + "@rtmp://127.0.0.1/live/a"}) {
    EXPECT_THAT(outcome(Recorder::start(url)),
                AllOf(HasSubstr("cannot write"), Not(HasSubstr(key))));
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(RtmpTest, ATextWhoseLengthAmfCannotHoldIsRefused) {
  const std::string longest(65535, 'a');
  EXPECT_EQ(amf::read_command(amf::text(longest)).name, longest);
  EXPECT_THAT(outcome(attempt([&] {
                amf::object({{"app", longest + "a"}});
              })),
              HasSubstr("limit of 64 KB"));
}

}  // namespace
}  // namespace reel::test
