// Sample models are made once for all the tests, although each test is a process of its own.
#pragma once

#include <string>
#include <string_view>

namespace latent::test {

// A script that leaves in the working folder the files that `recipe` makes there. The recipe runs
// only if the build tree has no copy from the same recipe, files and executables.
std::string Cached(std::string_view recipe);

}  // namespace latent::test
