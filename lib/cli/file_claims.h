// The files that one command reads and writes, so that none is written twice or over an input.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace latent::cli {

// Both throw UsageError. The inputs come first.
class FileClaims {
 public:
  void AddInput(const std::string& path);
  void AddOutput(const std::string& path);

 private:
  std::vector<std::string> inputs_;
  std::set<std::string> outputs_;
};

}  // namespace latent::cli
