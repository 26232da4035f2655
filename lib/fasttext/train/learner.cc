#include "lib/fasttext/train/learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/fasttext/score_kernels.h"

namespace latent::fasttext {
namespace {

using formats::Loss;

constexpr uint64_t kStepsPerLossSample = 16;  // The loss costs logarithms.
constexpr float kSmallError = 0.01F;

[[noreturn]] void Diverged() {
  throw std::runtime_error("training diverged, and the weights are no longer numbers; lower -lr");
}

}  // namespace

Network::Network(const formats::FastTextModel& model, MutableRows input_rows,
                 MutableRows output_rows)
    : input(input_rows),
      output(output_rows),
      targets(model.targets().size()),
      supervised(model.settings.kind == formats::ModelKind::kSupervised),
      loss(model.settings.loss),
      negatives(model.settings.negatives) {
  if (loss == Loss::kHierarchical) tree.emplace(model.targets());
  if (loss == Loss::kNegativeSampling) sampler.emplace(model.targets());
}

Learner::Learner(const Network& network, Random random, bool exact)
    : network_(network),
      random_(random),
      exact_(exact),
      hidden_(network.input.dim),
      gradient_(network.input.dim) {
  if (network.loss == Loss::kSoftmax || network.loss == Loss::kOneVsAll) {
    rows_.resize(network.targets);
    std::iota(rows_.begin(), rows_.end(), 0);
  }
}

void Learner::LearnAnyOf(std::span<const uint32_t> rows, std::span<const uint32_t> labels,
                         float rate) {
  if (rows.empty() || labels.empty()) return;
  Learn(rows, labels, network_.loss == Loss::kOneVsAll ? 0 : random_.Below(labels.size()), rate);
}

void Learner::Learn(std::span<const uint32_t> rows, std::span<const uint32_t> targets,
                    size_t chosen, float rate) {
  std::fill(hidden_.begin(), hidden_.end(), 0.0F);
  std::fill(gradient_.begin(), gradient_.end(), 0.0F);
  AddRows(network_.input.view(), rows, hidden_.data());
  SumToMean(hidden_, rows.size());

  ChooseRows(targets, targets[chosen]);
  moved_ = false;
  answers_.resize(rows_.size());
  moving_rows_.resize(rows_.size());
  rates_.resize(rows_.size());
  // fastText scores and moves one row after another. Scoring them together is the same, until
  // negative sampling draws a row again.
  size_t first = 0;
  if (network_.loss == Loss::kNegativeSampling) {
    for (size_t i = 1; i < rows_.size(); ++i) {
      if (std::find(&rows_[first], &rows_[i], rows_[i]) == &rows_[i]) continue;
      TrainRows(first, i - first, rate);
      first = i;
    }
  }
  TrainRows(first, rows_.size() - first, rate);

  if (steps_++ % kStepsPerLossSample == 0) MeasureLoss();
  if (!moved_ && !exact_) return;
  if (network_.supervised) SumToMean(gradient_, rows.size());
  AddToRows(gradient_.data(), rows, network_.input);
}

void Learner::MeasureLoss() {
  double loss = 0;
  for (size_t i = 0; i < answers_.size(); ++i) {
    if (truths_[i] == 1) {
      loss -= KeyOf(answers_[i]);
    } else if (network_.loss != Loss::kSoftmax) {
      loss -= KeyOf(1 - answers_[i]);
    }
  }
  constexpr uint64_t kWindow = 1000;
  const uint64_t samples = std::min(1 + steps_ / kStepsPerLossSample, kWindow);
  mean_loss_ = samples == 1 ? loss : mean_loss_ + (loss - mean_loss_) / samples;
}

void Learner::ChooseRows(std::span<const uint32_t> targets, uint32_t target) {
  if (network_.loss == Loss::kOneVsAll) {
    truths_.assign(network_.targets, 0);
    for (const uint32_t each : targets) truths_[each] = 1;
    return;
  }

  if (network_.loss == Loss::kSoftmax) {
    truths_.assign(network_.targets, 0);
    truths_[target] = 1;
    return;
  }
  rows_.clear();
  truths_.clear();
  if (const auto& tree = network_.tree) {
    for (uint32_t node = target; node != tree->root(); node = tree->Parent(node)) {
      ChooseRow(tree->Row(tree->Parent(node)),
                tree->Children(tree->Parent(node))[1] == node ? 1 : 0);
    }
  } else {
    ChooseRow(target, 1);
    for (int i = 0; i < network_.negatives; ++i)
      ChooseRow(network_.sampler->Draw(target, random_), 0);
  }
}

void Learner::ChooseRow(uint32_t row, float truth) {
  rows_.push_back(row);
  truths_.push_back(truth);
}

void Learner::TrainRows(size_t first, size_t count, float rate) {
  const std::span<float> answers = std::span(answers_).subspan(first, count);
  DotRows(network_.output, std::span(rows_).subspan(first, count), hidden_.data(), answers.data());
  if (network_.loss == Loss::kSoftmax) {
    if (!Softmax(answers)) Diverged();
  } else {
    for (float& answer : answers) {
      if (std::isnan(answer)) Diverged();
      answer = network_.sigmoid(answer);
    }
  }

  // An error below `small` is raised to it, with the chance that keeps the mean, or else dropped.
  const float small = exact_ ? 0 : kSmallError;
  size_t moving = 0;
  uint32_t lottery = lottery_;
  for (size_t i = first; i < first + count; ++i) {
    const float error = truths_[i] - answers_[i];
    lottery += 0x9E3779B9;
    if (std::abs(error) <= small * 0x1p-32F * static_cast<float>(lottery)) continue;
    moving_rows_[moving] = rows_[i];
    rates_[moving++] = rate * std::copysign(std::max(std::abs(error), small), error);
  }
  lottery_ = lottery * 747796405 + 1;
  moved_ = moved_ || moving > 0;
  StepRows(std::span(moving_rows_).first(moving), rates_.data(), hidden_.data(), network_.output,
           gradient_.data());
}

}  // namespace latent::fasttext
