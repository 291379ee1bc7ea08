#include "encoder/ffmpeg/network_io.hpp"

#include <cstdlib>

#include "base/errors.hpp"

namespace reel {

NetworkIo::NetworkIo(const StreamAddress& address) : redaction_(address) {
  const AVIOInterruptCB out_of_time{
      [](void* self) -> int { return monotonic_now() > static_cast<NetworkIo*>(self)->deadline_; },
      this};
  Options options = address.secrets;
  // A large socket buffer would hide a slow link for many seconds. SRT's is sized by its latency.
  if (address.scheme != "srt")
    options.insert({{"send_buffer_size", "262144"}, {"tcp_nodelay", "1"}});
  // GnuTLS, unlike OpenSSL, takes no notice of this variable.
  if (const char* trusted = std::getenv("SSL_CERT_FILE")) options.insert({"ca_file", trusted});
  // SRT sends in the background, and would drop the last packets as it closes.
  if (address.scheme == "srt") options.insert({"linger", "1"});
  restart_timer();
  check(avio_open2(&context_, address.url.c_str(), AVIO_FLAG_WRITE, &out_of_time,
                   FfmpegOptions(options).address()));
}

NetworkIo::~NetworkIo() {
  if (context_->error < 0) deadline_ = {};  // The connection is dead, so do not wait.
  avio_closep(&context_);
}

void NetworkIo::check(int status) const {
  if (status == AVERROR_EXIT)
    fail(ErrorCode::io, "the server did not respond for {} s", timeout.count());
  if (status < 0) fail(ErrorCode::io, "{}", av_reason(status));
}

}  // namespace reel
