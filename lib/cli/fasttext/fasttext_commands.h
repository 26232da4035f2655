// fastText's own commands, with its arguments and its output.
#pragma once

#include <vector>

#include "lib/cli/subcommands.h"

namespace latent::cli {

std::vector<Subcommand> FastTextCommands();

}  // namespace latent::cli
