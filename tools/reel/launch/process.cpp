#include "tools/reel/launch/process.hpp"

#include <spawn.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>

namespace reel::launch {
namespace {

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

}  // namespace

ChildEnvironment::ChildEnvironment() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != text.npos) variables_.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
}

void ChildEnvironment::prepend(const std::string& name, const std::string& value) {
  std::string& whole = variables_[name];
  whole = whole.empty() ? value : value + " " + whole;
}

std::vector<std::string> ChildEnvironment::assignments() const {
  std::vector<std::string> all;
  all.reserve(variables_.size());
  for (const auto& [name, value] : variables_) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  std::error_code ignored;
  if (name.find('/') != name.npos) {
    return std::filesystem::exists(name, ignored) ? std::optional<std::filesystem::path>(name)
                                                  : std::nullopt;
  }
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path file = std::filesystem::path(folder.empty() ? "." : folder) / name;
    if (std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0)
      return file;
  }
  return std::nullopt;
}

pid_t spawn(const Spawn& request) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (request.output >= 0)
    posix_spawn_file_actions_adddup2(&actions, request.output, STDOUT_FILENO);
  if (request.errors >= 0)
    posix_spawn_file_actions_adddup2(&actions, request.errors, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, request.output >= 0
                                            ? POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID
                                            : POSIX_SPAWN_SETSIGMASK);

  pid_t child = 0;
  const std::vector<std::string> assignments = request.environment.assignments();
  const int error =
      posix_spawn(&child, request.file.c_str(), &actions, &attributes,
                  null_terminated(request.words).data(), null_terminated(assignments).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(),
                            fmt::format("cannot run \"{}\"", request.words[0]));
  }
  return child;
}

std::set<pid_t> descendants(const std::set<pid_t>& except) {
  std::multimap<pid_t, pid_t> children;
  std::error_code ignored;
  for (const std::filesystem::path& folder :
       std::filesystem::directory_iterator("/proc", ignored)) {
    const pid_t process = std::atoi(folder.filename().c_str());
    const std::string status = process > 0 ? content_of(folder / "stat") : "";
    // The name before these fields may hold any character.
    const std::size_t fields = status.rfind(')');
    char state = 0;
    pid_t parent = 0;
    if (fields != status.npos && std::sscanf(&status[fields], ") %c %d", &state, &parent) == 2 &&
        state != 'Z' && !except.contains(process)) {
      children.emplace(parent, process);
    }
  }
  std::set<pid_t> found;
  for (std::vector<pid_t> parents{getpid()}; !parents.empty();) {
    const auto [first, last] = children.equal_range(parents.back());
    parents.pop_back();
    for (auto child = first; child != last; ++child) {
      if (found.insert(child->second).second) parents.push_back(child->second);
    }
  }
  return found;
}

std::string content_of(const std::filesystem::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(content).str();
}

}  // namespace reel::launch
