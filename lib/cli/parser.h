// Applies a command line to a list of flags. No header includes CLI11, which is slow to compile.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/cli/usage.h"

namespace latent::cli {

// Assigns the flags, or returns the text that --help, --version, --help=man or --help=bash asks
// for. Long flags may have one dash, as fastText's do. Throws UsageError.
std::optional<std::string> ParseArguments(Usage& usage, const std::vector<std::string>& arguments);

// Whether the command line is one of the last two, which the build runs.
bool AsksForDocument(const std::vector<std::string>& arguments);

}  // namespace latent::cli
