// Telling URLs from paths, and showing either without a stream's key.
#pragma once

#include <string>
#include <string_view>

namespace reel {

struct UrlParts {
  std::string scheme;
  std::string_view login;  // The user and the password.
  std::string_view host;
  std::string_view port;  // With its colon.
  std::string_view rest;

  bool has_bad_port() const { return port.find_first_not_of("0123456789", 1) != port.npos; }
};

UrlParts url_parts_of(std::string_view text);

bool is_url(std::string_view text);

/// Whether it starts as a stream's URL does, but is none, as with one slash too few.
bool is_mistyped_url(std::string_view text);

std::string scheme_of(std::string_view url);

/// A URL cut down to its scheme, host and port. A file's path is left as it is.
std::string shown_form_of(std::string_view text);

}  // namespace reel
