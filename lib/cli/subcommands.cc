#include "lib/cli/subcommands.h"

#include <algorithm>
#include <string>
#include <utility>

namespace latent::cli {

int RunSubcommand(Manual manual, const std::vector<Subcommand>& subcommands, int argc,
                  const char* const* argv) {
  std::vector<std::string> names;
  for (const Subcommand& subcommand : subcommands) {
    if (argc > 1 && subcommand.manual.subcommand() == argv[1]) {
      Command command(subcommand.manual);
      return subcommand.run(command, argc - 1, argv + 1);
    }
    names.push_back(subcommand.manual.subcommand());
  }

  // What is left is a request for help or the version, or a mistake.
  Command command(std::move(manual));
  const auto refuse = [&](const std::string& name) { ParseChoice(name, names); };
  command.Custom("COMMAND", "", refuse, "One of the commands below. Each has its own --help")
      .Suggest(names)
      .Required();
  for (const Subcommand& subcommand : subcommands) {
    command.DescribeSubcommand(subcommand.manual,
                               [&](Command& described) { subcommand.run(described, 1, argv); });
  }
  return command.Run(std::min(argc, 2), argv, [] {});
}

}  // namespace latent::cli
