#include <sched.h>
#include <spdlog/spdlog.h>

extern "C" {
#include <libavutil/log.h>
}

#include <clocale>

#include "base/background_thread.hpp"
#include "base/system.hpp"
#include "tests/support/basics.hpp"
#include "tests/support/process.hpp"

namespace reel::test {
namespace {

TEST(HostSettingsTest, ACommaLocaleChangesNothingAndStays) {
  const Folder folder;
  ASSERT_EQ(Process({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "comma"}).wait(), 0);
  const Settings settings =
      settings_of("mode=offline fps=29.97 crf=22.5 option=x264-params=qcomp=0.7");
  record_charts(folder / "plain.mp4", settings, 20);
  setenv("LOCPATH", (folder / "").c_str(), 1);
  ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
  record_charts(folder / "comma.mp4", settings, 20);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  std::setlocale(LC_NUMERIC, "C");
  EXPECT_TRUE(read_file(folder / "plain.mp4") == read_file(folder / "comma.mp4"));
}

TEST(HostSettingsTest, TheHostsLoggersStayAsTheyAre) {
  const Folder folder;
  static std::atomic<int> heard = 0;
  av_log_set_callback([](void*, int, const char*, va_list) { ++heard; });
  av_log_set_level(AV_LOG_VERBOSE);
  const LogCatcher log;
  record_charts(folder / "a.mp4", {}, 1);
  heard = 0;
  av_log(nullptr, AV_LOG_INFO, "the host's");
  EXPECT_EQ(heard, 1);
  EXPECT_EQ(av_log_get_level(), AV_LOG_VERBOSE);
  EXPECT_EQ(spdlog::get("reel"), nullptr);
  EXPECT_EQ(spdlog::get_level(), spdlog::level::info);
  av_log_set_callback(av_log_default_callback);
  av_log_set_level(AV_LOG_INFO);
}

TEST(HostSettingsTest, WorkersDoNotShareTheCoreToWhichTheRenderThreadIsPinned) {
  cpu_set_t all{};
  cpu_set_t one{};
  cpu_set_t workers{};
  sched_getaffinity(0, sizeof all, &all);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  BackgroundThread("test", 0, [&] { sched_getaffinity(0, sizeof workers, &workers); }).join();
  EXPECT_EQ(os::usable_cores(), CPU_COUNT(&all));
  sched_setaffinity(0, sizeof all, &all);
  EXPECT_TRUE(CPU_EQUAL(&workers, &all));
}

}  // namespace
}  // namespace reel::test
