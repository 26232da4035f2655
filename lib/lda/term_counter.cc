#include "lib/lda/term_counter.h"

#include <algorithm>

namespace latent::lda {

std::vector<TermWeight> TermCounter::Count(std::string_view text) {
  tokens_.clear();
  for (std::string_view word; !(word = tokeniser_.TakeWord(text)).empty();) {
    if (const uint32_t term = index_.Find(word); term != data::WordTable::kAbsent)
      tokens_.push_back(term);
  }
  std::sort(tokens_.begin(), tokens_.end());
  std::vector<TermWeight> terms;
  for (auto run = tokens_.begin(); run != tokens_.end();) {
    const auto end = std::find_if(run, tokens_.end(), [&](uint32_t term) { return term != *run; });
    terms.push_back({*run, static_cast<float>(end - run)});
    run = end;
  }
  return terms;
}

}  // namespace latent::lda
