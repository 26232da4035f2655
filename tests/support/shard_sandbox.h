// A sandbox for comparing the shards of a command with one run of it.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <string_view>

#include "tests/support/fasttext_sandbox.h"

namespace latent::test {

class ShardSandbox : public FastTextSandbox {
 protected:
  // The outputs of all the shards, in order, after an optional pipe.
  std::string Joined(std::string_view command, uint32_t count, std::string_view pipe = "") const;
  void ExpectAsOneRun(const std::string& command, uint32_t count) const;

  // Saves one to four texts of few or many records, in all the ways that are cut differently, and
  // returns their names with a space before each.
  std::string RandomFiles(const std::function<std::string(size_t records)>& make_text);

  std::mt19937 random{8};
};

}  // namespace latent::test
