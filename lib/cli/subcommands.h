// A tool whose first argument chooses one of several commands.
#pragma once

#include <functional>
#include <vector>

#include "lib/cli/command.h"

namespace latent::cli {

struct Subcommand {
  Manual manual;
  // Declares the flags, and returns what Command::Run does. argv[0] is the subcommand's name.
  std::function<int(Command& command, int argc, const char* const* argv)> run;
};

// Returns the exit status.
int RunSubcommand(Manual manual, const std::vector<Subcommand>& subcommands, int argc,
                  const char* const* argv);

}  // namespace latent::cli
