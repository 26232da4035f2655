// fastText's own commands, with its arguments and its output.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/cli/command.h"

namespace latent::cli {

struct FastTextCommand {
  std::string name;
  // Declares the arguments and runs. argv[0] is the name.
  std::function<int(Command& command, int argc, const char* const* argv)> run;
};

const std::vector<FastTextCommand>& FastTextCommands();

}  // namespace latent::cli
