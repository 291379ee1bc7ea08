#include "encoder/ffmpeg/ffmpeg_log.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>

namespace reel {
namespace {

thread_local const std::vector<std::string>* redacted_words = nullptr;

void print_as_ffmpeg(void* source, int level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  av_log_default_callback(source, level, format, arguments);
  va_end(arguments);
}

void print_redacted(void* source, int level, const char* format, va_list arguments) {
  if (redacted_words == nullptr) return av_log_default_callback(source, level, format, arguments);
  std::array<char, 4096> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  const std::string_view text = line.data();
  for (const std::string& word : *redacted_words) {
    for (auto at = text.find(word); at != text.npos; at = text.find(word, at + word.size())) {
      std::fill_n(&line[at], word.size(), '*');
    }
  }
  print_as_ffmpeg(source, level, "%s", line.data());
}

}  // namespace

void censor_ffmpeg_log() { av_log_set_callback(print_redacted); }

ScopedLogRedaction::ScopedLogRedaction(const StreamAddress& address) {
  for (const char* option : {"rtmp_playpath", "streamid", "passphrase"}) {
    const auto secret = address.secrets.find(option);
    if (secret == address.secrets.end()) continue;
    // A server may quote the key with its query, or without.
    words_.push_back(secret->second);
    words_.push_back(secret->second.substr(0, secret->second.find('?')));
  }
  std::erase(words_, "");
  redacted_words = &words_;
}

ScopedLogRedaction::~ScopedLogRedaction() { redacted_words = nullptr; }

}  // namespace reel
