// A file of flags, in the TOML-like form that CLI11 reads.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/cli/usage.h"

namespace latent::cli {

// The last value of a long flag, or nothing. It can be found in a command line that will be
// refused.
std::string PeekValue(const std::vector<std::string>& arguments, std::string_view name);

// The arguments, after the file's flags that they do not give themselves. A section such as
// [lda-train] is for that tool alone. Throws a UsageError that names the `file`.
std::vector<std::string> ApplyConfig(const std::string& text, std::string_view file,
                                     const Usage& usage, const std::vector<std::string>& arguments);

}  // namespace latent::cli
