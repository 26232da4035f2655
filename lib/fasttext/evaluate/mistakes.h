// The examples whose top prediction is not among their labels.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "lib/fasttext/examples.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/io/block_spool.h"

namespace latent::fasttext {

struct Mistake {
  // How likely the classifier finds what the example says, which may be that no label fits.
  double plausibility() const { return gold.empty() ? 1 - top.probability() : gold_probability; }

  // The surprise at that. A score is a mean over the rows, whose noise falls with the root of their
  // number, so a very short text has extreme scores that prove little.
  double doubt() const {
    constexpr double kLeast = 1e-20;
    return -std::log(std::max(plausibility() - kProbOffset, kLeast)) * std::sqrt(rows);
  }

  ExampleOrigin origin;
  uint64_t rows = 0;
  std::string gold;             // The labels' names, with spaces between them.
  double gold_probability = 0;  // Of the likeliest.
  Prediction top{};
};

class Mistakes {
 public:
  explicit Mistakes(const std::string& temp_dir) : texts_(temp_dir) {}

  void Add(Mistake mistake, std::string_view text) {
    mistakes_.push_back(std::move(mistake));
    texts_.StartBlock();
    texts_.Append(text);
  }

  // The least plausible come first.
  void ForEach(const std::function<void(const Mistake&, std::string_view text)>& visit) const {
    std::vector<size_t> order(mistakes_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return mistakes_[i].doubt(); });
    std::string text;
    for (const size_t i : order) {
      text.clear();
      texts_.ReadOnto(i, text);
      visit(mistakes_[i], text);
    }
  }

 private:
  std::vector<Mistake> mistakes_;
  io::BlockSpool texts_;
};

}  // namespace latent::fasttext
