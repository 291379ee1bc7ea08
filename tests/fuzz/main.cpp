// libFuzzer has the main function. It leaves alone the flags that start with two dashes.
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/fuzzer.hpp"

extern "C" {
#include <libavutil/log.h>
}

namespace reel::test {
namespace {

Fuzzer chosen_fuzzer;

std::string_view value_of_flag(std::span<char*> words, std::string_view flag) {
  for (const std::string_view word : words) {
    if (word.starts_with(flag)) return word.substr(flag.size());
  }
  return {};
}

void choose_fuzzer(std::span<char*> words) {
  for (const auto make :
       {script_fuzzer, values_fuzzer, messages_fuzzer, demo_fuzzer, files_fuzzer}) {
    if (make().name == value_of_flag(words, "--fuzzer=")) chosen_fuzzer = make();
  }
  if (chosen_fuzzer.run == nullptr) {
    fmt::print(stderr,
               "usage: reel-fuzz --fuzzer=script|values|messages|demo|files "
               "[--write-seeds=FOLDER] [libFuzzer's flags] [FOLDER | FILE...]\n");
    std::exit(2);
  }
  const std::filesystem::path folder = value_of_flag(words, "--write-seeds=");
  if (folder.empty()) return;
  std::filesystem::create_directories(folder);
  for (int number = 0; const std::string& seed : chosen_fuzzer.seeds())
    write_bytes(folder / fmt::format("seed-{}", number++), seed);
}

}  // namespace

const std::filesystem::path& scratch_folder() {
  struct Scratch {
    Scratch() {
      std::string name = std::filesystem::temp_directory_path() / "reel-fuzz-XXXXXX";
      require_that(mkdtemp(name.data()) != nullptr, "a temporary folder can be made");
      path = name;
    }
    ~Scratch() { std::filesystem::remove_all(path); }
    std::filesystem::path path;
  };
  static const Scratch scratch;
  return scratch.path;
}

// A file system may flush a file that has been emptied, so the old bytes are written over.
void write_bytes(const std::filesystem::path& path, std::string_view bytes) {
  const auto keep = std::filesystem::exists(path) ? std::ios::in : std::ios::trunc;
  std::ofstream(path, std::ios::binary | keep) << bytes;
  std::filesystem::resize_file(path, bytes.size());
}

}  // namespace reel::test

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  av_log_set_level(AV_LOG_QUIET);
  reel::test::choose_fuzzer({*words, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  reel::test::chosen_fuzzer.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
