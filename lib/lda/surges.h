// The terms that new documents have far more often than a model's past would lead one to expect.
// docs/methods.md has the test.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/lda/corpus.h"

namespace latent::lda {

// How often each term occurs in some documents.
struct TermUsage {
  explicit TermUsage(size_t terms) : tokens(terms), documents(terms) {}

  // Grows to hold the term.
  void Add(TermWeight entry);

  std::vector<double> tokens;
  std::vector<double> documents;
};

struct Surge {
  uint32_t term;
  double evidence;  // A log-likelihood ratio.
  double excess;    // The tokens beyond those expected.
};

// The terms that are at least twice as frequent as in the past, with the best evidence first.
// `past` has the tokens of each term, and lacks or has 0 for those that were unknown.
std::vector<Surge> FindSurges(std::span<const double> past, const TermUsage& now);

struct Drift {
  double share = 0;             // Of all the tokens, those in excess.
  std::vector<uint32_t> terms;  // The best attested first.
};

// Counts the surges that chance does not explain. The other unknown terms surge together if they
// have over twice the share of the past's `rare_tokens`, which no term stands for. Without any of
// those, nothing says how many unknown terms to expect.
Drift MeasureDrift(std::span<const double> past, double rare_tokens, const TermUsage& now);

}  // namespace latent::lda
