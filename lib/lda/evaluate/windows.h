// The windows of text in which coherence looks for pairs of words.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "lib/lda/evaluate/term_sequences.h"

namespace latent::lda {

// Windows are numbered on from document to document.
class WindowSet {
 public:
  // Adds those from `begin` up to `end`. Neither is lower than in an earlier call.
  void Add(uint64_t begin, uint64_t end);

  uint64_t size() const { return size_; }
  uint64_t CountShared(const WindowSet& other) const;

 private:
  struct Run {
    uint64_t begin, end;
  };

  std::vector<Run> runs_;
  uint64_t size_ = 0;
};

struct Windows {
  uint64_t count = 0;
  std::map<uint32_t, WindowSet> of_terms;  // Those that hold each term that was asked for.
};

// Each document that has a term is one window.
Windows WholeDocuments(const std::vector<std::vector<uint32_t>>& top_terms,
                       const TermSequences& documents);

// gensim's windows of `width` terms, of which a shorter or unordered document is one. gensim takes
// a term to be gone once it slides out of the window, even if the window has it again further on.
// So does this, since users compare their figures with gensim's.
Windows SlidingWindows(const std::vector<std::vector<uint32_t>>& top_terms,
                       const TermSequences& documents, uint64_t width);

}  // namespace latent::lda
