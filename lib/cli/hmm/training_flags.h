// The flags of Baum-Welch.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "lib/cli/command.h"
#include "lib/hmm/train/train_options.h"

namespace latent::cli {

// The flags write to this object, which therefore stays where it is.
struct BaumWelchFlags {
  explicit BaumWelchFlags(Command& command);
  BaumWelchFlags(const BaumWelchFlags&) = delete;
  BaumWelchFlags& operator=(const BaumWelchFlags&) = delete;

  // Inside Run: loads any initial model, and checks the flags against it and each other.
  void Settle(Command& command);

  hmm::TrainOptions options;
  std::vector<size_t> state_counts;
  std::optional<formats::Density::Type> emission;  // Symbols have none.
  std::string initial_path;
};

}  // namespace latent::cli
