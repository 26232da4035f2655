#include "lib/lda/evaluate/test_set.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <variant>

#include "formats/bytes.h"
#include "formats/text.h"
#include "lib/lda/evaluate/fair_coins.h"

namespace latent::lda {

TestSet::TestSet(BagReader& documents, uint32_t terms, Split split) : all_(terms), shown_(terms) {
  FairCoins coins(0);
  const auto add = [&](const Bag& bag) {
    if (split == Split::kDocument)
      coins = FairCoins(formats::Checksum(formats::AsBytes(std::span(bag.terms))));
    std::vector<TermWeight> shown = bag.terms;
    for (TermWeight& entry : shown) {
      const float count = entry.weight;
      if (count != std::floor(count)) {
        throw std::runtime_error(
            fmt::format("test document {} has the weight {}; perplexity needs whole counts",
                        formats::Quote(bag.id.text), count));
      }
      entry.weight = coins.Heads(count);
      tokens_ += count;
      hidden_tokens_ += count - entry.weight;
    }
    all_.Append({0, bag.terms});
    shown_.Append({0, shown});
  };
  documents.Run<std::monostate>([](auto&&... /*nothing to do in parallel*/) {},
                                [&](std::span<const Bag> bags, std::monostate /*result*/) {
                                  for (const Bag& bag : bags) {
                                    if (!bag.terms.empty()) add(bag);
                                  }
                                });
  if (hidden_tokens_ == 0)
    throw std::runtime_error("the test documents have too few of the model's words to score");
}

double TestSet::Sum(parallel::ThreadPool& pool,
                    const std::function<double(const TestDocument&)>& score) const {
  std::vector<double> sums(all_.blocks());
  pool.For(sums.size(), [&](size_t index, int /*worker*/) {
    Corpus::Block all;
    Corpus::Block shown;
    all_.ReadBlock(index, all);
    shown_.ReadBlock(index, shown);
    for (size_t i = 0; i < all.documents().size(); ++i) {
      sums[index] += score({all.documents()[i].terms, shown.documents()[i].terms});
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace latent::lda
