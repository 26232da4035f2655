#include "lib/hmm/train/state_order.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "lib/hmm/states.h"

namespace latent::hmm {
namespace {

// `items` has the same number for each state.
template <class Item>
void Permute(std::vector<Item>& items, const std::vector<State>& order) {
  const size_t each = items.size() / order.size();
  std::vector<Item> permuted;
  for (const State state : order)
    permuted.insert(permuted.end(), items.data() + state * each, items.data() + (state + 1) * each);
  items = std::move(permuted);
}

void Permute(formats::Distribution& row, const std::vector<State>& order) {
  std::vector<double> dense = row.Dense();
  Permute(dense, order);
  row = dense;
}

}  // namespace

void OrderStates(formats::HmmParameters& model, std::span<const double> visits) {
  const auto key = [&](State state) {
    if (!model.density) return -visits[state];
    const size_t columns = model.density->columns.size();
    const double* means = &model.density->means[state * columns];
    const bool are_marks = model.density->type == formats::Density::Type::kBernoulli;
    return std::accumulate(means, means + (are_marks ? columns : 1), 0.0);
  };
  std::vector<State> order(model.states.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);

  Permute(model.start, order);
  Permute(model.transition, order);
  for (formats::Distribution& row : model.transition) Permute(row, order);
  Permute(model.emission, order);
  if (!model.density) return;
  Permute(model.density->means, order);
  Permute(model.density->variances, order);
}

}  // namespace latent::hmm
