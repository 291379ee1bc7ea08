#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <fstream>

#include "tests/support/basics.hpp"
#include "tests/support/process.hpp"

namespace reel::test {
namespace {

int count_threads_that(const std::function<bool(const std::filesystem::path& task)>& matches) {
  return static_cast<int>(
      std::ranges::count_if(std::filesystem::directory_iterator("/proc/self/task"), matches));
}

}  // namespace

void set_environment(const char* name, const std::string& value) {
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
}

bool use_comma_locale(const std::string& folder) {
  if (Process({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder + "/comma"}).wait() != 0)
    return false;
  set_environment("LOCPATH", folder);
  return std::setlocale(LC_NUMERIC, "comma") != nullptr;
}

std::uint64_t file_identity(const std::string& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return status.st_ino;
}

std::string inheritable_files() {
  const Folder folder;
  Process({"sh", "-c", "ls /proc/self/fd >" + folder / "list"}).wait();
  return read_file(folder / "list");
}

Usage Usage::now() {
  const auto entries = [](const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  };
  const struct mallinfo2 heap = mallinfo2();
  return {entries("/proc/self/task"), entries("/proc/self/fd"),
          static_cast<std::ptrdiff_t>(heap.uordblks + heap.hblkhd)};
}

long peak_megabytes() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  return used.ru_maxrss / 1000;
}

int count_reel_threads(const std::string& name_prefix) {
  // An encoder's threads have the name of the one that started them. Mesa's have a colon.
  return count_threads_that([&](const std::filesystem::path& task) {
    const std::string name = read_file(task / "comm");
    return name.starts_with(name_prefix) && name.find(':') == std::string::npos &&
           name != read_file("/proc/self/comm");
  });
}

int count_idle_threads() {
  return count_threads_that([](const std::filesystem::path& task) {
    return getpriority(PRIO_PROCESS, std::stoi(task.filename())) == 19;
  });
}

std::filesystem::path proc_folder() { return "/proc/self"; }

void abort_after(int seconds) {
  std::signal(SIGALRM, [](int) { std::abort(); });
  alarm(seconds);
}

void kill_this_process() {
  raise(SIGKILL);
  std::abort();
}

void expect_killed_child(const std::string& path,
                         const std::function<void(const std::string&)>& work) {
  const pid_t child = fork();
  if (child == 0) work(path), _exit(0);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

Pages::Pages(std::size_t bytes)
    : data_(static_cast<std::uint8_t*>(
          mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
      bytes_(bytes) {}

Pages::~Pages() { munmap(data_, bytes_); }

void Pages::set_accessible(std::size_t offset, std::size_t bytes, bool accessible) const {
  mprotect(data_ + offset, bytes, accessible ? PROT_READ | PROT_WRITE : PROT_NONE);
}

}  // namespace reel::test
