#include "lib/fasttext/train/sequential/learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/fasttext/encoder.h"
#include "lib/fasttext/predict/ranking.h"
#include "lib/fasttext/score_kernels.h"
#include "lib/fasttext/train/job/diverged.h"

namespace latent::fasttext::sequential {
namespace {

using formats::Loss;

constexpr uint64_t kStepsPerLossSample = 16;  // The loss costs logarithms.

}  // namespace

Learner::Learner(const formats::FastTextModel& model, MutableRows input, MutableRows output,
                 Random random)
    : input_(input),
      output_(output),
      targets_(model.targets().size()),
      settings_(model.settings),
      random_(random),
      hidden_(input.dim),
      gradient_(input.dim) {
  if (settings_.loss == Loss::kHierarchical) {
    tree_.emplace(model.targets());
  } else if (settings_.loss == Loss::kNegativeSampling) {
    sampler_.emplace(model.targets());
  } else {
    rows_.resize(targets_);
    std::iota(rows_.begin(), rows_.end(), 0);
  }
}

void Learner::LearnAnyOf(std::span<const uint32_t> rows, std::span<const uint32_t> labels,
                         float rate) {
  if (rows.empty() || labels.empty()) return;
  Learn(rows, labels, settings_.loss == Loss::kOneVsAll ? 0 : random_.Below(labels.size()), rate);
}

void Learner::Learn(std::span<const uint32_t> rows, std::span<const uint32_t> targets,
                    size_t chosen, float rate) {
  std::fill(hidden_.begin(), hidden_.end(), 0.0F);
  std::fill(gradient_.begin(), gradient_.end(), 0.0F);
  AddRows(input_.view(), rows, hidden_.data());
  SumToMean(hidden_, rows.size());

  ChooseRows(targets, chosen);
  answers_.resize(rows_.size());
  moving_rows_.resize(rows_.size());
  rates_.resize(rows_.size());
  // fastText scores and moves one row after another. Scoring them together is the same, until
  // negative sampling draws a row again.
  size_t first = 0;
  if (settings_.loss == Loss::kNegativeSampling) {
    for (size_t i = 1; i < rows_.size(); ++i) {
      if (std::find(&rows_[first], &rows_[i], rows_[i]) == &rows_[i]) continue;
      TrainRows(first, i - first, rate);
      first = i;
    }
  }
  TrainRows(first, rows_.size() - first, rate);

  if (steps_++ % kStepsPerLossSample == 0) MeasureLoss();
  if (settings_.kind == formats::ModelKind::kSupervised) SumToMean(gradient_, rows.size());
  AddToRows(gradient_.data(), rows, input_);
}

void Learner::MeasureLoss() {
  double loss = 0;
  for (size_t i = 0; i < answers_.size(); ++i) {
    if (truths_[i] == 1) {
      loss -= LogProbOf(answers_[i]);
    } else if (settings_.loss != Loss::kSoftmax) {
      loss -= LogProbOf(1 - answers_[i]);
    }
  }
  constexpr uint64_t kWindow = 1000;
  const uint64_t samples = std::min(1 + steps_ / kStepsPerLossSample, kWindow);
  mean_loss_ = samples == 1 ? loss : mean_loss_ + (loss - mean_loss_) / samples;
}

void Learner::ChooseRows(std::span<const uint32_t> targets, size_t chosen) {
  if (settings_.loss == Loss::kOneVsAll) {
    truths_.assign(targets_, 0);
    for (const uint32_t each : targets) truths_[each] = 1;
    return;
  }

  const uint32_t target = targets[chosen];
  if (settings_.loss == Loss::kSoftmax) {
    truths_.assign(targets_, 0);
    truths_[target] = 1;
    return;
  }
  rows_.clear();
  truths_.clear();
  if (const auto& tree = tree_) {
    for (uint32_t node = target; node != tree->root(); node = tree->Parent(node)) {
      ChooseRow(tree->Row(tree->Parent(node)),
                tree->Children(tree->Parent(node))[1] == node ? 1 : 0);
    }
  } else {
    ChooseRow(target, 1);
    for (int i = 0; i < settings_.neg; ++i) ChooseRow(sampler_->Draw(target, random_), 0);
  }
}

void Learner::ChooseRow(uint32_t row, float truth) {
  rows_.push_back(row);
  truths_.push_back(truth);
}

void Learner::TrainRows(size_t first, size_t count, float rate) {
  const std::span<float> answers = std::span(answers_).subspan(first, count);
  DotRows(output_, std::span(rows_).subspan(first, count), hidden_.data(), answers.data(),
          Rounding::kFastText);
  if (settings_.loss == Loss::kSoftmax) {
    if (!Softmax(answers, Rounding::kFastText)) throw Diverged();
  } else {
    for (float& answer : answers) {
      if (std::isnan(answer)) throw Diverged();
      answer = sigmoid_(answer);
    }
  }

  size_t moving = 0;
  for (size_t i = first; i < first + count; ++i) {
    const float error = truths_[i] - answers_[i];
    if (error == 0) continue;
    moving_rows_[moving] = rows_[i];
    rates_[moving++] = rate * error;
  }
  StepRows(std::span(moving_rows_).first(moving), rates_.data(), hidden_.data(), output_,
           gradient_.data());
}

}  // namespace latent::fasttext::sequential
