// Applies a command line to a list of flags. The only user of CLI11, which is slow to compile.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "lib/cli/flag.h"

namespace latent::cli {

struct Manual {
  std::string name;
  std::string summary;
  std::string example;  // Command lines, one a line.
};

// Assigns the flags, or returns the text that --help or --version asks for. Long flags may have
// one dash, as fastText's do. Throws UsageError.
std::optional<std::string> ParseArguments(const Manual& manual, const std::string& version,
                                          std::deque<Flag>& flags,
                                          const std::vector<std::string>& arguments);

}  // namespace latent::cli
