#include "encoder/ffmpeg/stream_address.hpp"

#include <algorithm>
#include <charconv>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "encoder/ffmpeg/tls.hpp"

namespace reel {
namespace {

constexpr std::size_t npos = std::string_view::npos;

struct UrlParts {
  std::string scheme;
  std::string_view login;  // The user and the password.
  std::string_view host;
  std::string_view port;  // With its colon.
  std::string_view rest;

  bool has_bad_port() const { return port.find_first_not_of("0123456789", 1) != npos; }
};

UrlParts parts_of(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find("://");
  const std::string_view after = text.substr(colon + 3);
  const std::string_view authority = after.substr(0, after.find_first_of("/?#"));
  const std::size_t at = authority.rfind('@');
  const std::string_view server = authority.substr(at + 1);
  const std::string_view host =
      server.substr(0, server.find(':', server.starts_with('[') ? server.find(']') : 0));
  return {lower_case(text.substr(0, colon)), authority.substr(0, at == npos ? 0 : at), host,
          server.substr(host.size()), after.substr(authority.size())};
}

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

bool has_plain_extension(std::string_view text) {
  constexpr std::size_t longest = 5;
  const std::size_t dot = text.find_last_of("./?=");
  return dot != npos && text[dot] == '.' && text.size() - dot <= longest + 1 &&
         text.find('?') == npos;
}

// Text that is neither a URL nor a file's name may be a mistyped URL, which ends in its key.
std::string without_last_part(std::string_view text) {
  const std::size_t query = text.find('?');
  const std::size_t cut = query != npos ? query : text.rfind('/');
  const std::string_view kept =
      text.substr(0, cut == npos ? cut : text.substr(0, cut + 1).rfind('/') + 1);
  return cut == npos ? std::string(text) : fmt::format("{}...", kept);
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

bool is_url(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find("://");
  return colon != npos && colon > 1 && text.find_first_of(":/?") == colon;
}

bool is_mistyped_url(std::string_view text) {
  // The slashes come too late, so what seems to be the scheme may hold a password or a key.
  const std::size_t colon = text.find("://");
  if (colon != npos && text.find('/') > colon && text.find_first_of(":?") < colon) return true;
  const std::string lower = lower_case(trimmed(text));
  const std::size_t end = lower.find_first_of(":/");
  const std::string scheme = lower.substr(0, end);
  if ((scheme != "rtmp" && scheme != "rtmps" && scheme != "srt") || is_url(text)) return false;
  return end != npos &&
         (lower[end] == ':' ? lower.find_first_of("/?") != npos : lower.compare(end, 2, "//") == 0);
}

std::string scheme_of(std::string_view url) { return parts_of(url).scheme; }

std::string shown_form_of(std::string_view text) {
  if (is_mistyped_url(text)) return fmt::format("{}...", text.substr(0, text.find_first_of(":/?")));
  if (!is_url(text)) return has_plain_extension(text) ? std::string(text) : without_last_part(text);
  const UrlParts parts = parts_of(text);
  // What is no number may be a password or a key.
  return fmt::format("{}://{}{}", parts.scheme, parts.host, parts.has_bad_port() ? "" : parts.port);
}

StreamAddress::StreamAddress(std::string_view text) : shown(shown_form_of(text)) {
  constexpr std::size_t longest = 8192;
  const UrlParts parts = parts_of(text);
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
