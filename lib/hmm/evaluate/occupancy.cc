#include "lib/hmm/evaluate/occupancy.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "lib/hmm/states.h"

namespace latent::hmm {

// A chain that now and then starts afresh has one stationary distribution, whatever its zeros.
std::vector<Occupancy> ExpectedOccupancy(const formats::HmmParameters& model) {
  constexpr size_t kMaxSolved = 2048;
  constexpr double kGoesOn = 1 - 1e-12;
  const size_t states = model.states.size();
  std::vector<Occupancy> occupancy(states);
  for (State state = 0; state < states; ++state)
    occupancy[state] = {NAN, 1 / (1 - model.transition[state][state])};
  if (states > kMaxSolved) return occupancy;

  Eigen::MatrixXd balance = Eigen::MatrixXd::Identity(states, states);
  for (State from = 0; from < states; ++from) {
    const double scale = kGoesOn / model.transition[from].Sum();
    for (const auto& [to, probability] : model.transition[from].entries())
      balance(to, from) -= scale * probability;
  }
  const std::vector<double> start = model.start.Dense();
  const Eigen::VectorXd visits =
      balance.partialPivLu().solve(Eigen::Map<const Eigen::VectorXd>(start.data(), states));
  for (State state = 0; state < states; ++state)
    occupancy[state].share = std::max(visits[state] / visits.sum(), 0.0);
  return occupancy;
}

}  // namespace latent::hmm
