#include "lib/lda/evaluate/stability.h"

#include <algorithm>
#include <map>

#include "lib/simd/assignment.h"

namespace latent::lda {

double Agreement(const std::vector<std::vector<uint32_t>>& a,
                 const std::vector<std::vector<uint32_t>>& b) {
  const size_t size = a.size();
  std::multimap<uint32_t, size_t> topics_of;
  for (size_t k = 0; k < size; ++k) {
    for (const uint32_t term : b[k]) topics_of.emplace(term, k);
  }
  std::vector<int64_t> shared(size * size);
  size_t listed = 0;
  for (size_t k = 0; k < size; listed += a[k++].size()) {
    for (const uint32_t term : a[k]) {
      for (auto [other, end] = topics_of.equal_range(term); other != end; ++other)
        ++shared[k * size + other->second];
    }
  }
  double sum = 0;
  for (size_t k = 0; const size_t match : simd::BestAssignment(shared, size))
    sum += shared[k++ * size + match];
  return sum / std::max({listed, topics_of.size(), size_t{1}});
}

}  // namespace latent::lda
