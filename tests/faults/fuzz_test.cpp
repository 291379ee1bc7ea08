// The parsers of text and of parts. Nothing here opens a connection.
#include "tests/faults/mutator.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/good_inputs.hpp"

namespace reel::test {
namespace {

TEST(FuzzTest, ASettingIsTakenWithinItsRangeOrRefusedByName) {
  repeat(20, 2000, [](Random& random) {
    Settings settings;
    for (int n = 0; n < 200; ++n) {
      check_setting(settings, mutated(random.of(good_settings), random, good_settings));
    }
  });
}

TEST(FuzzTest, AnyMixOfSettingsIsRefusedWithNoFileOrGivesOneThatPlays) {
  repeat(25, 4000, [](Random& random) {
    Settings settings{.mode = random.of({Mode::offline, Mode::offline, Mode::realtime}),
                      .threads = 1};
    std::string all = random.of({"a.mp4", "a.mkv", "a.mov", "a.webm", "a.m3u8", "a.gif", "a.webp",
                                 "a.apng", "a.png", "a.jpg", "a.exr"});
    const Folder folder;
    const std::string path = folder / all;
    for (int n = random.below(5); n >= 0; --n) {
      std::string text = random.of(good_settings);
      if (random.one_in(3)) text = mutated(text, random, good_settings);
      if (settings.set(text)) all += " " + text;
    }
    if (settings.size && std::max(settings.size->width, settings.size->height) > 400) return;
    const CaseGuard trial(all);
    Result<Recorder> recorder = Recorder::start(path, settings);
    if (!recorder) {
      EXPECT_THAT(folder.names(), IsEmpty());
      return;
    }
    const Result<AudioSource> sound = recorder->add_audio({.rate = 8000, .channels = 1});
    const Image image = chart(1, small);
    for (int n = 0; n < 4; ++n) recorder->submit(image.view());
    const Status stopped = recorder->stop();
    if (!stopped) {
      // An encoder may refuse a size or a rate, which it learns only with the first frame.
      EXPECT_THAT(outcome(stopped), HasSubstr("cannot encode"));
    }
    EXPECT_EQ(folder.names().empty(), recorder->stats().encoded == 0);
    for (const std::string& name : folder.names()) {
      if (!is_listed_fmp4_file(path, name)) decoded_chart_numbers(folder / name);
    }
  });
}

TEST(FuzzTest, NoDamagedStreamUrlRevealsItsKey) {
  const std::vector<std::string> words{"/", "://", "?", "&",  "=",    "@",
                                       ":", "#",   "%", "%2", "[::1]"};
  repeat(10, 2000, [&](Random& random) {
    for (int n = 0; n < 200; ++n) {
      AddressForm address = random.of(address_forms);
      address.server = mutated(address.server, random, words);
      if (random.one_in(2)) address.after_key = mutated(address.after_key, random, words);
      check_key_is_hidden(address);
    }
  });
}

TEST(FuzzTest, AScriptGivesEventsInOrderOrTheLineOfItsMistake) {
  repeat(10, 2000, [&](Random& random) {
    for (int n = 0; n < 100; ++n) {
      std::string text;
      for (int line = random.below(4); line >= 0; --line) {
        const std::string& step = random.of(good_steps);
        text += (random.one_in(2) ? mutated(step, random, good_steps) : step) + "\n";
      }
      check_script(text, random.of({0.01, 29.97, 60.0, 1000.0}));
    }
  });
}

TEST(FuzzTest, ADamagedPartIsJoinedOrRefusedByName) {
  const Folder parts;
  const std::vector<std::string> names{"shard.mkv", "plain.mkv", "plain.mp4"};
  for (const std::string& name : names) {
    const std::string shard = name == "shard.mkv" ? " frame-range=0:6 shard=1/1" : "";
    Recorder recorder =
        Recorder::start(parts / name, settings_of("mode=offline threads=1" + shard)).value();
    const AudioSource sound = recorder.add_audio({.rate = 8000, .channels = 1}).value();
    for (int n = 0; n < 6; ++n) ASSERT_OK(recorder.submit(chart(n, {32, 16}).view()));
  }
  repeat(30, 6000, [&](Random& random) {
    const Folder folder;
    std::string bytes = read_file(parts / random.of(names));
    // In place, or no later length would fit. Half of the time it hits a shard's label.
    const std::size_t label = bytes.find("0:6 0:6");
    const std::size_t at =
        label != bytes.npos && random.one_in(2) ? label : random.below(bytes.size());
    const std::string piece = bytes.substr(at, 12);
    bytes.replace(at, piece.size(),
                  (mutated(piece, random, {":", "/"}) + piece).substr(0, piece.size()));
    write_file(folder / "part",
               random.one_in(8) ? bytes.substr(0, random.below(bytes.size())) : bytes);
    const Status joined = join(folder / "whole.mkv", {folder / "part"});
    EXPECT_EQ(folder.names().size(), joined ? 2U : 1U);
    if (!joined) {
      EXPECT_THAT(outcome(joined), testing::StartsWith("cannot "));
    }
    EXPECT_LT(read_file(folder / "whole.mkv").size(), 10'000'000U);
  });
}

}  // namespace
}  // namespace reel::test
