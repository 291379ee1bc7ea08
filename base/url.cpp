#include "base/url.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace reel {
namespace {

bool has_plain_extension(std::string_view text) {
  constexpr std::size_t longest = 5;
  const std::size_t dot = text.find_last_of("./?=");
  return dot != std::string::npos && text[dot] == '.' && text.size() - dot <= longest + 1 &&
         text.find('?') == std::string::npos;
}

// Text that is neither a URL nor a file's name may be a mistyped URL, which ends in its key.
std::string without_last_part(std::string_view text) {
  const std::size_t query = text.find('?');
  const std::size_t cut = query != std::string::npos ? query : text.rfind('/');
  const std::string_view kept =
      text.substr(0, cut == std::string::npos ? cut : text.substr(0, cut + 1).rfind('/') + 1);
  return cut == std::string::npos ? std::string(text) : fmt::format("{}...", kept);
}

}  // namespace

UrlParts url_parts_of(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find("://");
  const std::string_view after = text.substr(colon + 3);
  const std::string_view authority = after.substr(0, after.find_first_of("/?#"));
  const std::size_t at = authority.rfind('@');
  const std::string_view server = authority.substr(at + 1);
  const std::string_view host =
      server.substr(0, server.find(':', server.starts_with('[') ? server.find(']') : 0));
  return {lower_case(text.substr(0, colon)), authority.substr(0, at == std::string::npos ? 0 : at),
          host, server.substr(host.size()), after.substr(authority.size())};
}

bool is_url(std::string_view text) {
  text = trimmed(text);
  const std::size_t colon = text.find("://");
  return colon != std::string::npos && colon > 1 && text.find_first_of(":/?") == colon;
}

bool is_mistyped_url(std::string_view text) {
  // The slashes come too late, so what seems to be the scheme may hold a password or a key.
  const std::size_t colon = text.find("://");
  if (colon != std::string::npos && text.find('/') > colon && text.find_first_of(":?") < colon)
    return true;
  const std::string lower = lower_case(trimmed(text));
  const std::size_t end = lower.find_first_of(":/");
  const std::string scheme = lower.substr(0, end);
  if ((scheme != "rtmp" && scheme != "rtmps" && scheme != "srt") || is_url(text)) return false;
  return end != std::string::npos &&
         (lower[end] == ':' ? lower.find_first_of("/?") != std::string::npos
                            : lower.compare(end, 2, "//") == 0);
}

std::string scheme_of(std::string_view url) { return url_parts_of(url).scheme; }

std::string shown_form_of(std::string_view text) {
  if (is_mistyped_url(text)) return fmt::format("{}...", text.substr(0, text.find_first_of(":/?")));
  if (!is_url(text)) return has_plain_extension(text) ? std::string(text) : without_last_part(text);
  const UrlParts parts = url_parts_of(text);
  // What is no number may be a password or a key.
  return fmt::format("{}://{}{}", parts.scheme, parts.host, parts.has_bad_port() ? "" : parts.port);
}

}  // namespace reel
