// Finds the most probable hidden states of sequences, as hmm-viterbi does.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace latent {

// An Hmm is immutable, so any number of threads may use it at once. Copies share the model. An Hmm
// that has been moved from may only be assigned to or destroyed.
class Hmm {
 public:
  struct Path {
    std::vector<std::size_t> states;  // For each symbol, a position in States().
    double log_probability;           // Of these states and the symbols together, to base e.
  };

  // Loads any model that hmm-viterbi reads. Throws std::runtime_error, which names the file and the
  // cause.
  explicit Hmm(const std::string& path);

  // The names, in the model's order. Those of a model without names are "0", "1" and so on.
  std::vector<std::string> States() const;
  std::vector<std::string> Symbols() const;

  // An optimal path; ties go to the lowest state. A tagger from hmm-train takes any word. Throws
  // std::invalid_argument for a symbol that the model lacks, and std::domain_error if no path can
  // produce the sequence. A long sequence whose paths never meet may need a file in $TMPDIR, and
  // throws std::runtime_error if that fails.
  Path Decode(const std::vector<std::string>& symbols) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace latent
