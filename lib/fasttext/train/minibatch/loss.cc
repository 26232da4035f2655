#include "lib/fasttext/train/minibatch/loss.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/fasttext/predict/ranking.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/fasttext/train/job/diverged.h"
#include "lib/simd/rounding.h"

namespace latent::fasttext::minibatch {
namespace {

constexpr float kSmallError = 0.05F;

void MakeRoom(Errors& errors, size_t count) {
  if (errors.ids.size() >= count) return;
  errors.ids.resize(count);
  errors.values.resize(count);
}

// The negative logarithm of the chance that a yes-or-no answer with this error is right.
double LossOf(float error) { return -LogProbOf(1 - std::abs(error)); }

}  // namespace

Loss::Loss(const formats::FastTextModel& model, std::span<const formats::CountedToken> sampled,
           std::vector<float> offsets)
    : kind_(model.settings.loss),
      targets_(model.targets().size()),
      negatives_(model.settings.neg),
      offsets_(std::move(offsets)) {
  if (kind_ == formats::Loss::kHierarchical) tree_.emplace(model.targets());
  if (kind_ == formats::Loss::kNegativeSampling) sampler_.emplace(sampled);
}

void Loss::FromScores(const Example& example, std::span<float> scores, simd::Random& random,
                      Errors& errors, double* value) const {
  for (size_t i = 0; i < offsets_.size(); ++i) scores[i] += offsets_[i];
  std::ranges::fill(scores.subspan(targets_), -INFINITY);
  if (kind_ == formats::Loss::kSoftmax) {
    if (!Softmax(scores, Rounding::kQuickest)) throw Diverged();
    for (size_t i = 0; value != nullptr && i < example.targets.size(); ++i)
      *value -= LogProbOf(scores[example.targets[i]]) / example.targets.size();
    Scale(scores, -example.weight * example.targets.size());
    for (const uint32_t target : example.targets) scores[target] += example.weight;
  } else {
    if (!Sigmoid(scores)) throw Diverged();
    Scale(scores, -1);
    for (const uint32_t target : example.targets) scores[target] += 1;
    for (size_t i = 0; value != nullptr && i < targets_; ++i) *value += LossOf(scores[i]);
  }
  std::ranges::fill(scores.subspan(targets_), 0.0F);
  MakeRoom(errors, scores.size());
  errors.count =
      SampleErrors(scores, kSmallError, random.Next(), errors.ids.data(), errors.values.data());
}

void Loss::FromHidden(const Example& example, const float* hidden, MutableRows output,
                      simd::Random& random, Scratch& scratch, Errors& errors, double* value) const {
  ChooseRows(example, random, scratch);
  const auto& ids = scratch.ids;
  const auto& weights = scratch.weights;
  const size_t padded = simd::RoundUp(ids.size(), kRowAlignment);
  scratch.scores.assign(padded, 0);
  const std::span<float> answers = scratch.scores;
  DotRows(output, ids, hidden, answers.data(), Rounding::kQuickest);
  for (size_t i = 0; !offsets_.empty() && i < ids.size(); ++i) answers[i] += offsets_[ids[i]];
  if (!Sigmoid(answers)) throw Diverged();
  for (size_t i = 0; i < ids.size(); ++i) {
    const float error = (weights[i] > 0 ? 1 : 0) - answers[i];
    if (value != nullptr)
      *value += LossOf(error) * std::abs(weights[i]) / (example.weight * example.targets.size());
    answers[i] = error * std::abs(weights[i]);
  }
  std::ranges::fill(answers.subspan(ids.size()), 0.0F);
  MakeRoom(errors, padded);
  errors.count =
      SampleErrors(answers, kSmallError, random.Next(), errors.ids.data(), errors.values.data());
  for (uint32_t& id : std::span(errors.ids).first(errors.count)) id = ids[id];
}

void Loss::ChooseRows(const Example& example, simd::Random& random, Scratch& scratch) const {
  scratch.ids.clear();
  scratch.weights.clear();
  const auto choose = [&](uint32_t row, float weight) {
    scratch.ids.push_back(row);
    scratch.weights.push_back(weight);
  };
  if (tree_) {
    for (const uint32_t target : example.targets) {
      for (uint32_t node = target; node != tree_->root(); node = tree_->Parent(node)) {
        const uint32_t parent = tree_->Parent(node);
        choose(tree_->Row(parent),
               tree_->Children(parent)[1] == node ? example.weight : -example.weight);
      }
    }
    return;
  }
  // Many targets share their negative samples (Ji et al., 2016). Fewer sets would cost analogies.
  constexpr size_t kMostSets = 4;
  const size_t targets = example.targets.size();
  const size_t sets = std::min<size_t>(targets, kMostSets);
  for (const uint32_t target : example.targets) choose(target, example.weight);
  for (size_t i = 0, target = 0; i < sets * negatives_;
       ++i, target = target + 1 == targets ? 0 : target + 1)
    choose(sampler_->Draw(example.targets[target], random), -example.weight * targets / sets);
}

}  // namespace latent::fasttext::minibatch
