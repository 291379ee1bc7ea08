#include "encoder/ffmpeg/stream_address.hpp"

#include <algorithm>
#include <charconv>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "encoder/ffmpeg/tls.hpp"

namespace reel {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = 0;
    const bool escape =
        text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16).ptr == &text[i + 2] + 1;
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

Options srt_options_of(std::string_view rest) {
  Options options = query_of(rest);
  for (auto& [name, value] : options) {
    value = percent_decoded(value);
    // FFmpeg would log the bad value, and with it the option that has run into it.
    const bool is_text = name == "streamid" || name == "srt_streamid" || name == "passphrase";
    if (!is_text && value.find('=') != npos) refuse("an SRT URL has & between its options");
  }
  return options;
}

// The key follows the last slash before its own query. A query in the path's first part is the
// application's, as in /live2?backup=1/KEY.
std::size_t slash_before_key(std::string_view path) {
  std::size_t query = path.find('?');
  if (query < path.find('/', 1)) query = path.find('?', query + 1);
  return path.rfind('/', query);
}

}  // namespace

Options query_of(std::string_view text) {
  Options pairs;
  for (std::size_t at = text.find('?'); at != npos; at = text.find('&')) {
    text.remove_prefix(at + 1);
    const std::string_view pair = text.substr(0, text.find('&'));
    const std::size_t equals = pair.find('=');
    if (equals != npos) pairs[std::string(pair.substr(0, equals))] = pair.substr(equals + 1);
  }
  return pairs;
}

StreamAddress::StreamAddress(std::string_view text) : shown(shown_form_of(text)) {
  constexpr std::size_t longest = 8192;
  const UrlParts parts = url_parts_of(text);
  scheme = parts.scheme;
  if (parts.host.empty()) refuse("the URL has no host");
  if (parts.has_bad_port()) refuse("the URL's port is not a number");
  if (text.size() > longest) refuse("the URL is over 8 KB long");
  if (scheme == "srt") {
    endpoint = fmt::format("{}{}", parts.host, parts.port);
    url = "srt://" + endpoint;
    srt_options = srt_options_of(parts.rest);
    return;
  }

  const std::size_t slash = slash_before_key(parts.rest);
  if (!parts.rest.starts_with('/') || slash == 0 || slash + 1 == parts.rest.size())
    refuse("the URL must have the form {}://HOST/APPLICATION/KEY", scheme);
  application = parts.rest.substr(1, slash - 1);
  key = parts.rest.substr(slash + 1);
  user = parts.login.substr(0, parts.login.find(':'));
  password = parts.login.substr(std::min(user.size() + 1, parts.login.size()));

  const bool is_secure = scheme == "rtmps";
  if (is_secure) require_tls_name_check(parts.host);
  const char* usual_port = is_secure ? ":443" : ":1935";
  endpoint = fmt::format("{}{}", parts.host, parts.port.size() > 1 ? parts.port : usual_port);
  url = (is_secure ? "tls://" : "tcp://") + endpoint;
}

}  // namespace reel
