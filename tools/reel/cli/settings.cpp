#include <fmt/core.h>
#include <reel/settings.hpp>

#include "tools/reel/cli/subcommand.hpp"

namespace reel::cli {

Subcommand settings_subcommand() {
  const auto print_table = [](const Arguments&) {
    fmt::print("| Key | Values | Default | Meaning |\n|---|---|---|---|\n");
    for (const SettingKey& key : setting_keys()) {
      fmt::print("| `{}` | {} | {} | {} |\n", key.name, key.values, key.default_value, key.help);
    }
    return 0;
  };
  return {.name = "settings", .summary = "List every setting", .run = print_table};
}

}  // namespace reel::cli
