#include "lib/lda/start/seeded_loadings.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace latent::lda {
namespace {

// By cosine, among the topics from `first` on.
size_t MostAlike(std::span<const double> lent, std::span<const float> loadings, size_t first) {
  const size_t topics = loadings.size() / lent.size();
  std::vector<double> products(topics);
  std::vector<double> squares(topics, 1e-300);
  for (size_t i = 0; i < loadings.size(); ++i) {
    products[i % topics] += loadings[i] * lent[i / topics];
    squares[i % topics] += loadings[i] * loadings[i];
  }
  for (size_t k = 0; k < topics; ++k) products[k] /= std::sqrt(squares[k]);
  return std::max_element(products.begin() + first, products.end()) - products.begin();
}

}  // namespace

void SeedLoadings(size_t terms, std::span<const LentTokens> prior, std::span<float> loadings) {
  const size_t topics = loadings.size() / terms;
  while (!prior.empty()) {
    const uint32_t topic = prior.front().topic;
    std::vector<double> lent(terms);
    for (; !prior.empty() && prior.front().topic == topic; prior = prior.subspan(1))
      lent[prior.front().term] = prior.front().tokens;
    const size_t displaced = MostAlike(lent, loadings, topic);
    for (size_t term = 0; term < lent.size(); ++term) {
      float* row = &loadings[term * topics];
      row[displaced] = row[topic];
      row[topic] = static_cast<float>(lent[term]);
    }
  }
}

}  // namespace latent::lda
