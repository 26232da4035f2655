#include "lib/fasttext/train/learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/parallel/intended_races.h"

namespace latent::fasttext {
namespace {

using formats::Loss;

constexpr uint64_t kStepsPerLossSample = 16;  // The loss costs logarithms.
constexpr float kSmallRowError = 0.01F;
constexpr float kSmallExampleError = 0.4F;

}  // namespace

Network::Network(const formats::FastTextModel& model, MutableRows input_rows,
                 MutableRows output_rows, bool with_negatives)
    : input(input_rows),
      output(output_rows),
      targets(model.targets().size()),
      supervised(model.settings.kind == formats::ModelKind::kSupervised),
      loss(model.settings.loss),
      negatives(model.settings.neg),
      learns_unlabelled(with_negatives && loss == Loss::kOneVsAll) {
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
  if (rows.empty() || (labels.empty() && !network_.learns_unlabelled)) return;
  Learn(rows, labels, network_.loss == Loss::kOneVsAll ? 0 : random_.Below(labels.size()), rate);
}

void Learner::Learn(std::span<const uint32_t> rows, std::span<const uint32_t> targets,
                    size_t chosen, float rate) {
  const parallel::IntendedRaces hogwild{};
  std::fill(hidden_.begin(), hidden_.end(), 0.0F);
  std::fill(gradient_.begin(), gradient_.end(), 0.0F);
  AddRows(network_.input.view(), rows, hidden_.data());
  SumToMean(hidden_, rows.size());

  ChooseRows(targets, chosen);
  total_error_ = 0;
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
  if (!exact_ && total_error_ < kSmallExampleError) {
    if (!SurvivesRoulette(total_error_, kSmallExampleError)) return;
    Scale(gradient_, kSmallExampleError / total_error_);
  }
  if (network_.supervised) SumToMean(gradient_, rows.size());
  AddToRows(gradient_.data(), rows, network_.input);
}

void Learner::MeasureLoss() {
  double loss = 0;
  for (size_t i = 0; i < answers_.size(); ++i) {
    if (truths_[i] == 1) {
      loss -= LogProbOf(answers_[i]);
    } else if (network_.loss != Loss::kSoftmax) {
      loss -= LogProbOf(1 - answers_[i]);
    }
  }
  constexpr uint64_t kWindow = 1000;
  const uint64_t samples = std::min(1 + steps_ / kStepsPerLossSample, kWindow);
  mean_loss_ = samples == 1 ? loss : mean_loss_ + (loss - mean_loss_) / samples;
}

void Learner::ChooseRows(std::span<const uint32_t> targets, size_t chosen) {
  if (network_.loss == Loss::kOneVsAll) {
    truths_.assign(network_.targets, 0);
    for (const uint32_t each : targets) truths_[each] = 1;
    return;
  }

  const uint32_t target = targets[chosen];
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

// An update whose size is below `small` is made at that size, with the chance that keeps its mean.
bool Learner::SurvivesRoulette(float size, float small) {
  roulette_ = roulette_ * 747796405 + 1;
  return size > small * 0x1p-32F * static_cast<float>(roulette_);
}

void Learner::ChooseRow(uint32_t row, float truth) {
  rows_.push_back(row);
  truths_.push_back(truth);
}

void Learner::TrainRows(size_t first, size_t count, float rate) {
  const std::span<float> answers = std::span(answers_).subspan(first, count);
  const Rounding rounding = exact_ ? Rounding::kFastText : Rounding::kQuickest;
  DotRows(network_.output, std::span(rows_).subspan(first, count), hidden_.data(), answers.data(),
          rounding);
  if (network_.loss == Loss::kSoftmax) {
    if (!Softmax(answers, rounding)) throw Diverged();
  } else {
    for (float& answer : answers) {
      if (std::isnan(answer)) throw Diverged();
      answer = network_.sigmoid(answer);
    }
  }

  const float small = exact_ ? 0 : kSmallRowError;
  size_t moving = 0;
  for (size_t i = first; i < first + count; ++i) {
    const float error = truths_[i] - answers_[i];
    if (exact_ ? error == 0 : !SurvivesRoulette(std::abs(error), small)) continue;
    const float size = std::max(std::abs(error), small);
    moving_rows_[moving] = rows_[i];
    rates_[moving++] = rate * std::copysign(size, error);
    total_error_ += size;
  }
  StepRows(std::span(moving_rows_).first(moving), rates_.data(), hidden_.data(), network_.output,
           gradient_.data());
}

}  // namespace latent::fasttext
