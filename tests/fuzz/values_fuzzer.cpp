// The input's first letter says what the rest is.
#include <cmath>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "encoder/ffmpeg/timecode.hpp"
#include "encoder/recorder/shard.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tools/reel/cli/options.hpp"

namespace reel::test {
namespace {

/// Whatever Reel takes for the key or the password, another in its place is logged alike.
void check_any_address(const std::string& text) {
  const std::string logged = loggable_parts_of(text);
  std::optional<StreamAddress> address;
  if (!is_url(text) || failure_of([&] { address.emplace(text); })) return;
  require_that(!address->endpoint.empty() && address->url.ends_with(address->endpoint),
               "an address has a server", text);
  if (address->scheme == "srt") return;
  require_that(!address->key.empty(), "an address has a key", text);
  std::string other(trimmed(text));
  other.replace(other.size() - address->key.size(), address->key.size(), "k");
  if (!address->password.empty()) {
    const std::size_t password = other.find("://") + 3 + address->user.size() + 1;
    other.replace(password, address->password.size(), "p");
  }
  require_that(loggable_parts_of(other) == logged, "no secret is logged", text);
}

/// A form's number, its server, a line break, and what follows the key.
void check_damaged_address(std::string_view input) {
  AddressForm form = address_forms[take_number<std::uint8_t>(input) % address_forms.size()];
  form.server = take_until(input, "\n");
  form.after_key = input;
  check_key_is_hidden(form);
}

/// One on each line.
void check_settings(std::string_view input) {
  Settings settings;
  while (!input.empty()) check_setting(settings, take_until(input, "\n"));
  failure_of([&] {
    const FrameRange whole = settings.frame_range.value_or(FrameRange{});
    const auto [first, end] = frames_to_take(settings);
    require_that(whole.first <= first && first < end && end <= whole.end,
                 "a shard has some of the frames of the whole");
  });
}

void check_quantities(const std::string& text) {
  if (const std::optional<Size> size = parse_size(text)) {
    require_that(parse_size(fmt::format("{}x{}", size->width, size->height)) == size,
                 "a size reads back the same", text);
  }
  if (const std::optional<CropRect> crop = parse_rectangle<CropRect>(text)) {
    const std::string written = geometry_of({crop->x, crop->y, {crop->width, crop->height}});
    require_that(parse_rectangle<CropRect>(written) == crop, "a crop reads back the same", text);
  }
  if (const std::optional<TimeSpan> span = parse_time(text)) {
    require_that(
        span->seconds >= 0 && span->frames >= 0 && span->frames == std::floor(span->frames),
        "a time is not negative, and its frames are whole", text);
  }
  for (const auto parse : {parse_bytes, parse_bit_rate}) {
    require_that(std::abs(static_cast<double>(parse(text).value_or(0))) <= 1e18,
                 "an amount does not overflow", text);
  }
  failure_of([&] {
    require_that(cli::parse_length(text, {1, 100}, true) >= Time{}, "a length does not overflow",
                 text);
  });
}

/// A rate, another rate, a time and a timecode, each on a line.
void check_timecodes(std::string_view input) {
  Settings own;
  Settings other;
  if (!own.set("fps", take_until(input, "\n")) || !other.set("fps", take_until(input, "\n")))
    return;
  const FrameRate rate = own.fps.value();
  Time later{};
  failure_of([&] { later = cli::parse_length(std::string(take_until(input, "\n")), rate); });
  const reel::Options given{{"TimeCode", std::string(input)}};
  if (failure_of([&] { check_timecode(given, rate); })) return;

  // These throw if Reel has written a timecode that it would refuse.
  const reel::Options start = with_later_timecode(with_timecode_key(given), rate, {});
  check_timecode(with_later_timecode(start, rate, later), rate);
  check_timecode(with_timecode_for_rate(given, rate, other.fps.value()), other.fps.value());
  require_that(with_later_timecode(start, rate, {}) == start, "a timecode reads back the same",
               input);
}

void fuzz_values(std::string_view input) {
  switch (take_number<char>(input)) {
    case 'A': return check_any_address(std::string(input));
    case 'K': return check_damaged_address(input);
    case 'S': return check_settings(input);
    case 'Q': return check_quantities(std::string(input));
    case 'T': return check_timecodes(input);
    default: return;
  }
}

std::vector<std::string> values_seeds() {
  std::vector<std::string> seeds{"Artmps://me:word@[::1]:443/live2?backup=1/key?token=1",
                                 "Asrt://host:9?streamid=%23!::r=a&latency=20",
                                 "Aclips/run.mp4",
                                 "Sfps=30\nframe-range=10s:1min\nshard=2/3\nreplay=90f",
                                 "Scrop=640x360+100+50\nsize=4k\nmax-bytes=2GiB\nfilter=point",
                                 "Q1h30m5.5s",
                                 "Q00:01:30.25",
                                 "Q720p+1+2",
                                 "Q6.5Mbit/s",
                                 "T29.97\n59.94\n10min\n00:09:00;02",
                                 "T25\n120\n1f\n23:59:59:24"};
  for (const std::string& setting : good_settings) seeds.push_back("S" + setting);
  for (char number = 0; const AddressForm& form : address_forms)
    seeds.push_back(fmt::format("K{}{}\n{}", number++, form.server, form.after_key));
  return seeds;
}

}  // namespace

Fuzzer values_fuzzer() { return {"values", fuzz_values, values_seeds}; }

}  // namespace reel::test
