// The output layer of hierarchical softmax: a search of the Huffman tree for each line.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/predict/output_layer.h"
#include "lib/fasttext/score_kernels.h"

namespace latent::fasttext {
namespace {

// The probabilities of going left and right, rounded as fastText rounds them.
std::array<float, 2> BranchProbabilities(float score) {
  const auto right = static_cast<float>(1.0 / (1 + std::exp(-score)));
  return {static_cast<float>(1.0 - right), right};
}

// Even at threshold 0 fastText cuts the branches below 1e-5, but not those of labels asked for.
float MinLogProb(const Query& query) {
  const bool cuts = query.labels.empty() ? query.threshold >= -kProbOffset : query.threshold > 0;
  return cuts ? LogProbOf(query.threshold) : -INFINITY;
}

// One line's search. A node's log probability is the sum over the branches that lead to it.
class Search {
 public:
  Search(const HuffmanTree& tree, const OutputRows& rows, const float* hidden, const Query& query)
      : tree_(tree),
        rows_(rows),
        hidden_(hidden),
        query_(query),
        min_log_prob_(MinLogProb(query)) {}

  // fastText's own: depth first, left before right. Each branch adds its own 1e-5, so a sum can
  // rise on the way down, and the order of the search is part of the result.
  bool RankExactly(std::vector<Prediction>& predictions) {
    TopK best(query_.k, predictions);
    VisitInOrder(tree_.root(), 0, best);
    best.Finish();
    return finite_;
  }

  // Takes the likelier branch first, which prunes far more, and keeps every leaf that might
  // matter. With no close call among them, the order of the search cannot have mattered.
  bool RankWithErrors(float error_bound, std::vector<Prediction>& predictions) {
    error_bound_ = error_bound;
    rise_ = static_cast<float>(1.1 * kProbOffset * tree_.height());
    floor_ = min_log_prob_;
    predictions.clear();
    VisitLikeliest({tree_.root(), 0}, predictions);
    return finite_ && !crowded_ && ConfirmDespiteRise(predictions);
  }

 private:
  float Score(uint32_t node) {
    const uint32_t row = tree_.Row(node);
    const float score = Dot(rows_[row], hidden_, rows_.dim()) * rows_.scales()[row];
    finite_ = finite_ && !std::isnan(score);
    return score;
  }

  void VisitInOrder(uint32_t node, float log_prob, TopK& best) {
    if (log_prob < min_log_prob_ || best.Rejects(log_prob)) return;
    if (tree_.IsLeaf(node)) {
      if (query_.Ranks(node)) best.Add({node, log_prob});
      return;
    }
    const std::array<float, 2> branches = BranchProbabilities(Score(node));
    for (const size_t side : {0, 1}) {
      VisitInOrder(tree_.Children(node)[side], log_prob + LogProbOf(branches[side]), best);
    }
  }

  void VisitLikeliest(const Prediction& node, std::vector<Prediction>& predictions) {
    if (node.log_prob + node.error_bound + 2 * rise_ < floor_ || !finite_ || crowded_) return;
    if (tree_.IsLeaf(node.label)) return Keep(node, predictions);

    constexpr float kRounding = 2.4e-7F;
    const float score = Score(node.label);
    const std::array<float, 2> branches = BranchProbabilities(score);
    const float odds_error = std::expm1(error_bound_ * rows_.norms()[tree_.Row(node.label)]);
    const float branch_error =
        odds_error * (branches[0] + kRounding) * branches[1] + kRounding * branches[1];
    finite_ = finite_ && std::isfinite(odds_error);
    // Toss-ups prune little either way, and one side always first reads the rows in order.
    constexpr float kTossUp = 0.2F;
    const size_t first = score > kTossUp ? 1 : 0;
    for (const size_t side : {first, 1 - first}) {
      const float log_prob = node.log_prob + LogProbOf(branches[side]);
      const auto error_bound = static_cast<float>(branch_error / (branches[side] + kProbOffset));
      VisitLikeliest({tree_.Children(node.label)[side], log_prob,
                      node.error_bound + error_bound + kRounding * std::abs(log_prob)},
                     predictions);
    }
  }

  // Inserts the leaf in order, and raises the floor to what the best k are sure to reach.
  void Keep(const Prediction& leaf, std::vector<Prediction>& predictions) {
    if (!query_.Ranks(leaf.label)) return;
    const auto is_worse = [&](const Prediction& prediction) {
      return prediction.log_prob < leaf.log_prob;
    };
    predictions.insert(std::find_if(predictions.begin(), predictions.end(), is_worse), leaf);
    crowded_ = predictions.size() > kMaxConfirmable;
    if (predictions.size() < query_.k) return;
    const Prediction& last = predictions[query_.k - 1];
    floor_ = std::max(min_log_prob_, last.log_prob - last.error_bound);
  }

  // fastText prunes by the log probability of a leaf's ancestors, which can be lower than the
  // leaf's own.
  bool ConfirmDespiteRise(std::vector<Prediction>& predictions) const {
    for (size_t i = query_.k; i < predictions.size(); ++i) predictions[i].error_bound += rise_;
    return Confirm(predictions, query_, min_log_prob_ + rise_);
  }

  const HuffmanTree& tree_;
  const OutputRows& rows_;
  const float* hidden_;
  const Query& query_;
  float min_log_prob_;
  bool finite_ = true;

  float error_bound_ = 0;
  float rise_ = 0;   // The most that a log_prob can gain between a node and a leaf.
  float floor_ = 0;  // A leaf that cannot come within `rise_` of this does not matter.
  bool crowded_ = false;
};

class TreeLayer final : public OutputLayer {
 public:
  TreeLayer(const formats::FastTextModel& model, OutputRows rows)
      : tree_(model.labels), rows_(std::move(rows)) {}

  void Rank(const RowView& hidden, std::span<const HiddenStats> stats, const Query& query,
            std::span<Ranking> rankings, simd::AlignedArray<float>& /*scratch*/) const override {
    for (size_t line = 0; line < stats.size(); ++line) {
      const HiddenStats& line_stats = stats[line];
      Ranking& ranking = rankings[line];
      Search search(tree_, rows_, hidden.Floats(line), query);
      ranking.predictions.clear();
      ranking.trusted = line_stats.rows == 0 ||
                        (line_stats.error_bound == 0
                             ? search.RankExactly(ranking.predictions)
                             : search.RankWithErrors(line_stats.error_bound, ranking.predictions));
    }
  }

  std::vector<double> Probabilities(std::span<const double> hidden,
                                    std::span<const Prediction> predictions) const override {
    std::vector<double> probabilities;
    std::vector<double> of_nodes(tree_.root() + 1, -1);  // Negative until it is worked out.
    of_nodes.back() = 1;
    for (const Prediction& prediction : predictions)
      probabilities.push_back(Probability(prediction.label, hidden, of_nodes));
    return probabilities;
  }

 private:
  double Probability(uint32_t node, std::span<const double> hidden,
                     std::vector<double>& of_nodes) const {
    if (of_nodes[node] < 0) {
      const uint32_t parent = tree_.Parent(node);
      const uint32_t row = tree_.Row(parent);
      const double score = std::inner_product(hidden.begin(), hidden.end(), rows_[row], 0.0);
      const double right = 1 / (1 + std::exp(-score * rows_.scales()[row]));
      const double above = Probability(parent, hidden, of_nodes);
      of_nodes[tree_.Children(parent)[0]] = above * (1 - right + kProbOffset);
      of_nodes[tree_.Children(parent)[1]] = above * (right + kProbOffset);
    }
    return of_nodes[node];
  }

  HuffmanTree tree_;
  OutputRows rows_;
};

}  // namespace

std::unique_ptr<OutputLayer> MakeTreeLayer(const formats::FastTextModel& model, OutputRows rows) {
  return std::make_unique<TreeLayer>(model, std::move(rows));
}

}  // namespace latent::fasttext
