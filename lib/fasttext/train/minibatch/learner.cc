#include "lib/fasttext/train/minibatch/learner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "lib/simd/rounding.h"

namespace latent::fasttext::minibatch {
namespace {

constexpr size_t kCacheLine = 64;

// Below this total of its errors, an example moves its input rows only by Russian roulette.
constexpr float kSmallTotalError = 0.4F;

// The examples of a minibatch do not see each other's steps, so at a high rate they would overshoot
// together, further each time. A step is shortened if it could move a score by more than this.
constexpr float kMaxScoreChange = 4;

// An output matrix of more floats is divided among the threads' caches.
constexpr size_t kSharedOutputFloats = 32 << 10;

// Asks at once for what other threads have just written, whose cache lines would otherwise arrive
// one at a time.
template <class T>
void Prefetch(const T* values, size_t count) {
  const char* bytes = reinterpret_cast<const char*>(values);
  for (size_t at = 0; at < count * sizeof(T); at += kCacheLine) __builtin_prefetch(bytes + at);
}

}  // namespace

void Learner::Lists::MakeRoom(size_t count) {
  if (ids.size() >= ends.back() + count) return;
  ids.resize(2 * (ends.back() + count));
  weights.resize(ids.size());
}

void Learner::Lists::Append(std::span<const uint32_t> rows, Share share) {
  MakeRoom(rows.size() + kRowAlignment);
  ends.push_back(ends.back() + SelectRows(rows, share, &ids[ends.back()]));
}

WeightedRows Learner::Lists::Get(size_t list, bool is_weighted) const {
  return {{ids.data() + ends[list], ends[list + 1] - ends[list]},
          is_weighted ? weights.data() + ends[list] : nullptr,
          ends.back() - ends[list + 1]};
}

Learner::Learner(const formats::FastTextModel& model, Loss loss, MutableRows input,
                 MutableRows output, Shape shape, parallel::ThreadPool& pool)
    : loss_(std::move(loss)),
      is_supervised_(model.settings.kind == formats::ModelKind::kSupervised),
      input_(input),
      output_(output),
      shape_(shape),
      panels_(loss_.is_dense() ? simd::DivideUp(model.targets().size(), kRowAlignment) : 0),
      pool_(pool),
      parts_(shape.parts * shape.max_examples * input.dim),
      hidden_(shape.max_examples * input.dim),
      scores_(shape.max_examples * panels_ * kRowAlignment),
      gradients_(shape.max_examples * input.dim),
      lessons_(shape.max_examples),
      scratch_(pool.size()) {
  for (Scratch& scratch : scratch_)
    scratch.loads = simd::AlignedArray<float>(model.targets().size());
}

template <class Task>
void Learner::Divide(size_t count, const Task& task) {
  const size_t tasks = std::min<size_t>(count, pool_.size());
  pool_.ForOwnFirst(tasks, [this, task, count, tasks](size_t i, int worker) {
    task(Range{i * count / tasks, (i + 1) * count / tasks}, scratch_[worker]);
  });
}

double Learner::Learn(std::span<const Example> batch, float rate, simd::Random random) {
  batch_ = batch;
  rate_ = rate;
  random_ = random;
  rows_before_.assign(1, 0);
  for (const Example& example : batch)
    rows_before_.push_back(rows_before_.back() + example.rows.size());

  Divide(shape_.parts * rows_before_.back(),
         [this](Range rows, Scratch& scratch) { SumParts(rows, scratch.lists); });
  const bool divides_output = panels_ * kRowAlignment * output_.dim > kSharedOutputFloats;
  if (divides_output) {
    Divide(batch.size(), [this](Range examples, Scratch& /*scratch*/) { JoinParts(examples); });
    Divide(panels_, [this](Range panels, Scratch& /*scratch*/) {
      Score({0, batch_.size()}, panels);
    });
  }
  Divide(batch.size(), [this, divides_output](Range examples, Scratch& scratch) {
    if (!divides_output) {
      Prefetch(output_.data, panels_ * kRowAlignment * output_.dim);
      JoinParts(examples);
      Score(examples, {0, panels_});
    }
    for (size_t i = examples.first; i < examples.end; ++i) {
      simd::Random own(random_.At(i));
      FindErrors(i, own, scratch.loss);
      FindGradient(i, own);
    }
  });
  Divide(pool_.size(), [this](Range owners, Scratch& scratch) {
    PrefetchLessons();
    UpdateInput(Share(owners.first, pool_.size()), scratch.lists);
    UpdateOutput(owners.first, scratch);
  });
  return first_loss_;
}

// `rows` counts through all the examples' rows once for each part. An example's part is summed by
// the range that has its first row.
void Learner::SumParts(Range rows, Lists& lists) {
  const size_t total = rows_before_.back();
  for (size_t part = rows.first / total; part * total < rows.end; ++part) {
    const auto example_from = [&](size_t row) -> size_t {
      const size_t within = std::clamp(row, part * total, (part + 1) * total) - part * total;
      return std::ranges::lower_bound(rows_before_, within) - rows_before_.begin();
    };
    const size_t first = example_from(rows.first);
    const size_t count = example_from(rows.end) - first;
    const Share share(part, shape_.parts);
    lists.Clear();
    for (const Example& example : batch_.subspan(first, count)) lists.Append(example.rows, share);
    for (size_t i = 0; i < count; ++i) {
      SumRows(input_, lists.Get(i, /*is_weighted=*/false),
              Rows(parts_)[part * shape_.max_examples + first + i]);
    }
  }
}

void Learner::JoinParts(Range examples) {
  for (size_t part = 0; part < shape_.parts; ++part) {
    Prefetch(Rows(parts_)[part * shape_.max_examples + examples.first],
             (examples.end - examples.first) * input_.dim);
  }
  std::array<uint32_t, Shape::kMaxParts> ids{};
  std::array<float, Shape::kMaxParts> weights{};
  for (size_t i = examples.first; i < examples.end; ++i) {
    for (size_t part = 0; part < shape_.parts; ++part) ids[part] = part * shape_.max_examples + i;
    weights.fill(1 / static_cast<float>(batch_[i].rows.size()));
    SumRows(Rows(parts_), {std::span(ids).first(shape_.parts), weights.data()}, Rows(hidden_)[i]);
  }
}

void Learner::Score(Range examples, Range panels) {
  const MutableRows scores{scores_.data(), panels_ * kRowAlignment};
  ScoreLabels({Rows(hidden_)[examples.first], input_.dim}, examples.end - examples.first, output_,
              panels.first * kRowAlignment, panels.end * kRowAlignment,
              {scores[examples.first], scores.dim});
}

void Learner::FindErrors(size_t example, simd::Random& random, Loss::Scratch& scratch) {
  const size_t targets = panels_ * kRowAlignment;
  const float* hidden = Rows(hidden_)[example];
  Lesson& lesson = lessons_[example];
  double* value = example == 0 ? &(first_loss_ = 0) : nullptr;
  if (loss_.is_dense()) {
    loss_.FromScores(batch_[example], {&scores_[example * targets], targets}, random, lesson.errors,
                     value);
  } else {
    loss_.FromHidden(batch_[example], hidden, output_, random, scratch, lesson.errors, value);
  }
  lesson.squared_length = SquaredLength({hidden, input_.dim});
}

void Learner::FindGradient(size_t example, simd::Random& random) {
  Lesson& lesson = lessons_[example];
  float total = 0;
  for (float& error : std::span(lesson.errors.values).first(lesson.errors.count)) {
    total += std::abs(error);
    error *= rate_;
  }
  lesson.moves_input = total > kSmallTotalError * random.Uniform();
  if (!lesson.moves_input) return;

  const std::span<float> gradient(Rows(gradients_)[example], input_.dim);
  SumRows(output_, lesson.errors.rows(), gradient.data());
  // As in fastText, only a classifier's rows share the step.
  const float factor = std::max(kSmallTotalError / total, 1.0F) /
                       static_cast<float>(is_supervised_ ? batch_[example].rows.size() : 1);
  // This is the mean change of the example's own scores, weighted by their errors.
  const float change = factor * SquaredLength(gradient) / (rate_ * total);
  Scale(gradient, change > kMaxScoreChange ? factor * kMaxScoreChange / change : factor);
}

void Learner::PrefetchLessons() {
  Prefetch(lessons_.data(), batch_.size());
  for (size_t i = 0; i < batch_.size(); ++i) {
    const auto& [errors, squared_length, moves_input] = lessons_[i];
    Prefetch(errors.ids.data(), errors.count);
    Prefetch(errors.values.data(), errors.count);
    Prefetch(Rows(hidden_)[i], errors.count > 0 ? input_.dim : 0);
    Prefetch(Rows(gradients_)[i], moves_input ? input_.dim : 0);
  }
}

void Learner::UpdateInput(Share share, Lists& lists) {
  lists.Clear();
  for (size_t i = 0; i < batch_.size(); ++i) {
    if (lessons_[i].moves_input) lists.Append(batch_[i].rows, share);
  }
  for (size_t i = 0, list = 0; i < batch_.size(); ++i) {
    if (lessons_[i].moves_input)
      SpreadRow(Rows(gradients_)[i], lists.Get(list++, /*is_weighted=*/false), input_);
  }
}

void Learner::UpdateOutput(size_t owner, Scratch& scratch) {
  // The rows of a dense loss belong to whoever scores them.
  const size_t owners = pool_.size();
  const Share share(owner, owners);
  const uint32_t first = owner * panels_ / owners * kRowAlignment;
  const uint32_t size = (owner + 1) * panels_ / owners * kRowAlignment - first;
  auto& [ids, weights, ends] = scratch.lists;
  scratch.lists.Clear();
  for (const Lesson& lesson : std::span(lessons_).first(batch_.size())) {
    const Errors& errors = lesson.errors;
    scratch.lists.MakeRoom(errors.count);
    size_t used = ends.back();
    for (size_t i = 0; i < errors.count; ++i) {
      ids[used] = errors.ids[i];
      weights[used] = errors.values[i];
      used += (panels_ > 0 ? errors.ids[i] - first < size : share.Has(errors.ids[i])) ? 1 : 0;
    }
    // A row's load bounds how far its step could move a score.
    for (size_t i = ends.back(); i < used; ++i)
      scratch.loads[ids[i]] += std::abs(weights[i]) * lesson.squared_length;
    ends.push_back(used);
  }
  for (size_t i = 0; i < ends.back(); ++i)
    weights[i] *= kMaxScoreChange / std::max(scratch.loads[ids[i]], kMaxScoreChange);
  for (size_t i = 0; i < ends.back(); ++i) scratch.loads[ids[i]] = 0;

  for (size_t i = 0; i < batch_.size(); ++i) {
    if (ends[i] < ends[i + 1])
      SpreadRow(Rows(hidden_)[i], scratch.lists.Get(i, /*is_weighted=*/true), output_);
  }
}

}  // namespace latent::fasttext::minibatch
