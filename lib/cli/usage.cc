#include "lib/cli/usage.h"

#include <algorithm>
#include <iterator>

namespace latent::cli {

std::vector<Flag> Usage::Positionals() const {
  std::vector<Flag> positionals;
  std::ranges::copy_if(flags, std::back_inserter(positionals), &Flag::is_positional);
  return positionals;
}

std::vector<Flag> Usage::Options() const {
  std::vector<Flag> options;
  std::ranges::remove_copy_if(flags, std::back_inserter(options), &Flag::is_positional);
  options.push_back(HelpFlag());
  options.push_back(VersionFlag());
  return options;
}

Flag HelpFlag() {
  return {.names = "-h,--help", .help = "Show the help", .arity = Flag::Arity::kSwitch};
}

Flag VersionFlag() {
  return {.names = "--version",
          .help = "Show the version and the SIMD target",
          .arity = Flag::Arity::kSwitch};
}

}  // namespace latent::cli
