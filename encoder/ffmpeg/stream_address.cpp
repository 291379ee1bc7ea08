#include "encoder/ffmpeg/stream_address.hpp"

#include <charconv>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace reel {
namespace {

constexpr std::size_t npos = std::string_view::npos;

struct UrlParts {
  std::string scheme;
  std::string_view authority;  // With any user and password.
  std::string_view host;       // With any port.
  std::string_view rest;
};

UrlParts parts_of(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find("://");
  const std::string_view after = text.substr(colon + 3);
  const std::string_view authority = after.substr(0, after.find_first_of("/?#"));
  return {lower_case(text.substr(0, colon)), authority, authority.substr(authority.rfind('@') + 1),
          after.substr(authority.size())};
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

Options query_options(std::string_view rest) {
  Options options;
  for (std::size_t at = rest.find('?'); at != npos; at = rest.find('&')) {
    rest.remove_prefix(at + 1);
    const std::string_view pair = rest.substr(0, rest.find('&'));
    const std::size_t equals = pair.find('=');
    if (equals != npos)
      options[std::string(pair.substr(0, equals))] = percent_decoded(pair.substr(equals + 1));
  }
  return options;
}

}  // namespace

bool is_url(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find("://");
  return colon != npos && colon > 1 && text.find('/') > colon;
}

bool is_mistyped_url(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  const std::size_t end = lower.find_first_of(":/");
  const std::string scheme = lower.substr(0, end);
  if ((scheme != "rtmp" && scheme != "rtmps" && scheme != "srt") || is_url(text)) return false;
  return end != npos &&
         (lower[end] == ':' ? lower.find_first_of("/?") != npos : lower.compare(end, 2, "//") == 0);
}

std::string scheme_of(std::string_view url) { return parts_of(url).scheme; }

std::string shown_form_of(std::string_view text) {
  if (is_mistyped_url(text)) return fmt::format("{}...", text.substr(0, text.find_first_of(":/")));
  if (!is_url(text)) return has_plain_extension(text) ? std::string(text) : without_last_part(text);
  const UrlParts parts = parts_of(text);
  return fmt::format("{}://{}", parts.scheme, parts.host);
}

StreamAddress::StreamAddress(std::string_view text) : shown(shown_form_of(text)) {
  const UrlParts parts = parts_of(text);
  scheme = parts.scheme;
  url = fmt::format("{}://{}", scheme, parts.authority);
  if (parts.host.empty()) refuse("the URL has no host");
  if (scheme == "srt") {
    secrets = query_options(parts.rest);
    return;
  }
  const std::size_t slash = parts.rest.substr(0, parts.rest.find('?')).rfind('/');
  if (slash == npos || slash == 0 || slash + 1 == parts.rest.size()) {
    refuse("the URL must have the form {}://HOST/APPLICATION/KEY", scheme);
  }
  secrets = {{"rtmp_app", std::string(parts.rest.substr(1, slash - 1))},
             {"rtmp_playpath", std::string(parts.rest.substr(slash + 1))},
             {"tls_verify", "1"}};
}

}  // namespace reel
