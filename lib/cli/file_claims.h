// The files that one command reads and writes, so that none is written twice or over an input.
#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace latent::cli {

// Both throw UsageError. The inputs come first.
class FileClaims {
 public:
  void AddInput(const std::string& path);
  void AddOutput(const std::string& path);

 private:
  using Identity = std::pair<dev_t, ino_t>;

  void IdentifyInputs();

  bool reads_standard_input_ = false;
  std::vector<std::string> unidentified_;
  std::map<Identity, std::string> inputs_;  // Each file and folder that is read, and its input.
  std::set<std::string> output_names_;
  std::set<Identity> output_files_;
};

}  // namespace latent::cli
