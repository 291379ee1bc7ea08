#include <reel/export.hpp>

#include <algorithm>
#include <stdexcept>

#include "tools/reel/cli/options.hpp"
#include "tools/reel/cli/terminal.hpp"
#include "tools/reel/cli/written_files.hpp"

namespace reel::cli {
namespace {

Options join_options(std::vector<std::string>& outputs, Settings& settings) {
  Options all;
  add_settings(all, settings);
  Options options{{{"output", "OUT", "The file to write: .mp4, .mkv, .mov or .webm.", 'o'},
                   [&](const std::string& text) { outputs.push_back(text); }}};
  for (const char* name : {"overwrite", "audio-codec", "audio-bitrate", "title", "metadata"}) {
    options.push_back(
        *std::ranges::find(all, name, [](const Option& one) { return one.flag.name; }));
    options.back().flag.group = Flag().group;
  }
  return options;
}

int run_join(const Arguments& arguments) {
  std::vector<std::string> outputs;
  Settings settings;
  take_all(join_options(outputs, settings), arguments);
  if (outputs.size() != 1)
    throw std::runtime_error("name one file to write: reel join -o OUT PARTS...");
  join(outputs[0], arguments.operands, settings).value();
  if (on_terminal()) print_message("wrote " + describe_file(outputs[0]));
  return 0;
}

}  // namespace

Subcommand join_subcommand() {
  Subcommand command{
      .name = "join",
      .summary = "Join shards or other videos without encoding the picture again",
      .details =
          "Shards may come in any order, and must leave no gap. Other videos are joined in the\n"
          "order given. The audio is copied, or encoded in one pass, so no joint clicks.\n\n"
          "  reel join -o trailer.mp4 shard-*.mkv",
      .takes_operands = true,
      .run = run_join};
  std::vector<std::string> unused_outputs;
  Settings unused;
  for (const Option& option : join_options(unused_outputs, unused))
    command.flags.push_back(option.flag);
  return command;
}

}  // namespace reel::cli
