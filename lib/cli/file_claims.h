// The files that one command reads and writes, so that none is written twice or over an input.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "lib/data/folder.h"

namespace latent::cli {

// The device and inode of a regular file or a folder, whatever it is called.
std::optional<data::FileIdentity> IdentifyFile(const std::string& path);

// Where an output will be, whatever it is called and whether or not it exists.
std::filesystem::path PlaceOf(const std::string& output);

// Adding throws a UsageError. The inputs come first.
class FileClaims {
 public:
  // The context gets the files of each folder that has to be walked, so that none is walked twice.
  explicit FileClaims(io::Context& context) : context_(&context) {}

  void AddInput(const std::string& path);
  void RemoveInput(const std::string& path);  // Undoes one AddInput.
  void AddOutput(const std::string& path);

 private:
  void IdentifyInputs();

  io::Context* context_;
  bool reads_standard_input_ = false;
  std::vector<std::string> unidentified_;
  // Each input, and the files and folders that are read for it.
  std::vector<std::pair<std::string, std::vector<data::FileIdentity>>> inputs_;
  std::set<std::string> output_names_;
  std::set<data::FileIdentity> output_files_;
};

}  // namespace latent::cli
