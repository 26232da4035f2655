// A hidden Markov model in plain probabilities, whatever file it came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/hmm/alphabet.h"
#include "formats/hmm/density.h"
#include "formats/provenance.h"

namespace latent::formats {

// The probabilities of size() outcomes. Only those that are not zero take up memory.
class Distribution {
 public:
  struct Entry {
    uint32_t index;
    double probability;

    bool operator==(const Entry&) const = default;
  };

  Distribution() = default;
  // From every probability in turn.
  Distribution(const std::vector<double>& dense);  // NOLINT(google-explicit-constructor)
  Distribution(std::initializer_list<double> dense) : Distribution(std::vector(dense)) {}
  // From entries in any order. Their indices are distinct and below `size`.
  static Distribution Sparse(size_t size, std::vector<Entry> entries);

  size_t size() const { return size_; }
  // The possible outcomes, lowest first.
  std::span<const Entry> entries() const { return entries_; }

  // Searches the entries.
  double operator[](uint32_t index) const;
  std::vector<double> Dense() const;
  double Sum() const;
  // In the same proportions, but with a sum of 1.
  Distribution Normalised() const;

  // The same outcomes, with probabilities in proportion to weigh(entry), which is called in order.
  template <class Weigh>
  Distribution Reweighted(const Weigh& weigh) const {
    Distribution row = *this;
    for (Entry& entry : row.entries_) entry.probability = weigh(entry);
    return row.Normalised();
  }

  bool operator==(const Distribution&) const = default;

 private:
  size_t size_ = 0;
  std::vector<Entry> entries_;
};

// In a sequence, the value symbols.size() is a missing symbol: every state emits it with factor 1.
struct HmmParameters {
  Alphabet states;
  Alphabet symbols;
  Distribution start;
  std::vector<Distribution> transition;  // [from][to]
  std::vector<Distribution> emission;    // [state][symbol]
  std::optional<Density> density;        // In place of the symbols and their emission.
  std::vector<std::string> labels;       // For each state, or empty. States may share one.
  std::optional<Provenance> provenance;
};

// Rescales rows that sum to nearly 1. A wrong shape, a value that is negative or not a number, and
// any other sum are FormatErrors. Every parser of models ends with this.
void CheckAndNormalise(HmmParameters& model);

}  // namespace latent::formats
