#include "lib/fasttext/train/minibatch/class_weights.h"

#include <cmath>

#include "lib/fasttext/huffman_tree.h"
#include "lib/fasttext/label_names.h"

namespace latent::fasttext::minibatch {
namespace {

// The examples of some labels.
struct Mass {
  double LogWeight() const { return count > 0 ? std::log(weighted / count) : 0; }

  double count = 0;
  double weighted = 0;
};

std::vector<Mass> MassOfLabels(const TrainingJob& job) {
  std::vector<Mass> masses;
  masses.reserve(job.model.labels.size());
  for (const auto& [text, count] : job.model.labels) masses.push_back({1.0 * count, 1.0 * count});
  if (job.options.balance) {
    const std::vector<formats::CountedToken>& seen = job.corpus.vocabulary->labels();
    double mean_count = 0;
    for (const auto& [text, count] : seen) mean_count += 1.0 * count / seen.size();
    for (const auto& [text, count] : seen) {
      const Features::Entry entry = job.features.Find(Token(text));
      if (entry.known()) masses[entry.id].weighted *= mean_count / count;
    }
  }
  const LabelNames names(job.model.labels, job.options.label);
  const LabelIndex index(names);
  for (const auto& [name, weight] : job.options.weights) {
    for (const uint32_t label : index.FindAll(name)) masses[label].weighted *= weight;
  }
  return masses;
}

}  // namespace

std::vector<float> ScoreOffsets(const TrainingJob& job) {
  if (!job.options.balance && job.options.weights.empty()) return {};
  std::vector<Mass> masses = MassOfLabels(job);
  std::vector<float> offsets(masses.size());
  const formats::Loss loss = job.model.settings.loss;
  if (loss == formats::Loss::kHierarchical) {
    const HuffmanTree tree(job.model.labels);
    for (uint32_t node = tree.leaves(); node <= tree.root(); ++node) {
      const Mass left = masses[tree.Children(node)[0]];
      const Mass right = masses[tree.Children(node)[1]];
      offsets[tree.Row(node)] = static_cast<float>(left.LogWeight() - right.LogWeight());
      masses.push_back({left.count + right.count, left.weighted + right.weighted});
    }
    return offsets;
  }

  Mass all;
  for (const Mass& own : masses) all = {all.count + own.count, all.weighted + own.weighted};
  for (size_t label = 0; label < masses.size(); ++label) {
    const Mass& own = masses[label];
    // A label that answers yes or no is set against the others.
    const Mass rivals = loss == formats::Loss::kSoftmax
                            ? all
                            : Mass{all.count - own.count, all.weighted - own.weighted};
    offsets[label] = static_cast<float>(rivals.LogWeight() - own.LogWeight());
  }
  return offsets;
}

}  // namespace latent::fasttext::minibatch
