#include <reel/export.hpp>

#include <algorithm>
#include <stdexcept>

#include "tools/reel/cli/subcommand.hpp"

namespace reel::cli {
namespace {

int run_join(const Arguments& arguments) {
  std::vector<std::string> outputs;
  Settings settings;
  for (const auto& [name, value] : arguments.flags) {
    if (name == "output") {
      outputs.push_back(value);
    } else {
      settings.set(name, value).value();
    }
  }
  if (outputs.size() != 1)
    throw std::runtime_error("name one file to write: reel join -o OUT PARTS...");
  join(outputs[0], arguments.operands, settings).value();
  return 0;
}

}  // namespace

Subcommand join_subcommand() {
  Subcommand command{
      .name = "join",
      .summary = "Join shards or other videos without encoding the picture again",
      .details =
          "Shards may come in any order, and must leave no gap. Other videos are joined in the\n"
          "order given. The sound is encoded once, so no joint clicks.\n\n"
          "  reel join -o trailer.mp4 shard-*.mkv",
      .flags = {{"output", "OUT", "The file to write: .mp4, .mkv, .mov or .webm.", 'o'}},
      .takes_operands = true,
      .run = run_join};
  for (const char* name : {"overwrite", "audio-codec", "audio-bitrate", "title", "metadata"}) {
    const SettingKey& key = *std::ranges::find(setting_keys(), name, &SettingKey::name);
    command.flags.push_back(
        {key.name, key.is_flag ? "" : key.values, key.help, 0, "Options", key.choices});
  }
  return command;
}

}  // namespace reel::cli
