#include "lib/fasttext/train/minibatch/rehearsal.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "lib/fasttext/score_kernels.h"
#include "lib/fasttext/train/job/schedule.h"

namespace latent::fasttext::minibatch {
namespace {

void ScaleToTotal(std::span<float> values, double total) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  if (sum > 0) Scale(values, static_cast<float>(total / sum));
}

// About `count` indices in rising order, each as often as its share asks.
std::vector<uint32_t> InProportion(std::span<const float> shares, size_t count) {
  std::vector<uint32_t> indices;
  double due = 0.5;
  for (uint32_t i = 0; i < shares.size(); ++i) {
    due += 1.0 * shares[i] * count;
    indices.resize(static_cast<size_t>(due), i);
  }
  return indices;
}

template <class T>
const T& AnyOf(const std::vector<T>& items, simd::Random& random) {
  return items[random.Below(items.size())];
}

}  // namespace

Rehearsal::Rehearsal(const Model& base, const formats::FastTextModel& model,
                     const Features& features, parallel::ThreadPool& pool)
    : input_(base.parts().input),
      loss_(model.settings.loss),
      rows_(base.parts(), model, features),
      telling_rows_(base.parts().labels.size()) {
  constexpr size_t kDrawsPerLabel = 200;
  constexpr float kDecisiveScore = 8;
  std::vector<float> shares;
  for (const formats::CountedToken& label : base.parts().labels) {
    labels_.push_back(features.Find(Token(label.text)).id);
    shares.push_back(std::sqrt(static_cast<float>(label.count)));
  }
  ScaleToTotal(shares, 1);
  common_labels_ = InProportion(shares, kDrawsPerLabel * labels_.size());

  base.Populate();
  EstimateFrequencies(base.parts(), pool);
  common_rows_ =
      InProportion(frequencies_, std::clamp<size_t>(common_labels_.size(), 200'000, 1'000'000));
  const OutputRows output(base.parts().output);
  output_ = MakeOutputLayer(base.parts(), output);
  SortByLabel(base.parts(), kDecisiveScore / output.largest_norm(), pool);
}

// A model keeps the counts of its words, but not of its buckets. Their rows grow with use, though.
void Rehearsal::EstimateFrequencies(const formats::FastTextModel& base,
                                    parallel::ThreadPool& pool) {
  constexpr size_t kRowsPerTask = 4096;
  frequencies_.resize(input_.rows());
  const std::span<float> words = std::span(frequencies_).first(base.words.size());
  const std::span<float> buckets = std::span(frequencies_).subspan(words.size());
  std::ranges::transform(base.words, words.begin(), &formats::CountedToken::count);
  const double of_words = 1 / RowsPerToken(base.settings);
  ScaleToTotal(words, of_words);
  if (buckets.empty()) return;

  pool.For(simd::DivideUp(buckets.size(), kRowsPerTask), [&](size_t task, int /*worker*/) {
    std::vector<float> row(input_.dim());
    const size_t end = std::min((task + 1) * kRowsPerTask, buckets.size());
    for (size_t i = task * kRowsPerTask; i < end; ++i) {
      input_.Read(words.size() + i, row);
      buckets[i] = Dot(row.data(), row.data(), row.size());
    }
  });
  std::vector<float> sorted(buckets.begin(), buckets.end());
  const auto median = sorted.begin() + std::ssize(sorted) / 2;
  std::ranges::nth_element(sorted, median);
  for (float& squared_length : buckets) squared_length = std::max(squared_length - *median, 0.0F);
  ScaleToTotal(buckets, 1 - of_words);
}

void Rehearsal::SortByLabel(const formats::FastTextModel& base, float row_length,
                            parallel::ThreadPool& pool) {
  constexpr size_t kRowsPerTask = 256;
  std::vector<Bag> distinct;
  for (const uint32_t row : common_rows_) {
    if (distinct.empty() || distinct.back().front() != row) distinct.push_back({row});
  }
  std::vector<std::vector<Ranking>> rankings(simd::DivideUp(distinct.size(), kRowsPerTask));
  pool.For(rankings.size(), [&](size_t task, int /*worker*/) {
    const auto rest = std::span(distinct).subspan(task * kRowsPerTask);
    rankings[task] = Rank(rest.first(std::min(kRowsPerTask, rest.size())), kGuesses, row_length);
  });
  std::vector<float> priors(base.labels.size());
  std::ranges::transform(base.labels, priors.begin(), &formats::CountedToken::count);
  ScaleToTotal(priors, 1);
  lifts_.resize(input_.rows());
  size_t i = 0;
  for (const uint32_t row : common_rows_) {
    i += distinct[i].front() != row ? 1 : 0;
    const std::vector<Prediction>& guesses =
        rankings[i / kRowsPerTask][i % kRowsPerTask].predictions;
    if (guesses.empty()) continue;
    telling_rows_[guesses.front().label].push_back(row);
    float total = 0;
    for (const Prediction& guess : guesses) total += guess.probability();
    std::ranges::transform(guesses, lifts_[row].begin(), [&](const Prediction& guess) {
      return Lift{guess.label, guess.probability() / total / priors[guess.label]};
    });
  }
}

// A row's share in the base's examples of a label, by Bayes' rule.
float Rehearsal::Frequency(uint32_t row, uint32_t label) const {
  float factor = 1;
  for (const Lift& lift : lifts_[row]) {
    if (lift.label == label) factor = std::max(factor, lift.factor);
  }
  return factor * frequencies_[row];
}

// The base's answers. With a `length`, the hidden vectors are stretched to that.
std::vector<Ranking> Rehearsal::Rank(std::span<const Bag> bags, size_t k, float length) const {
  simd::AlignedArray<float> values(bags.size() * input_.dim());
  const MutableRows hidden{values.data(), input_.dim()};
  std::vector<HiddenStats> stats(bags.size());
  for (size_t i = 0; i < bags.size(); ++i) {
    const std::span<float> sum(hidden[i], hidden.dim);
    input_.Add(bags[i], sum.data());
    SumToMean(sum, stats[i].rows = bags[i].size());
    if (length > 0)
      Scale(sum, length / (std::sqrt(Dot(sum.data(), sum.data(), sum.size())) + 1e-9F));
  }
  std::vector<Ranking> rankings(bags.size());
  simd::AlignedArray<float> scratch;
  output_->Rank(hidden.view(), stats, {.k = k}, rankings, scratch);
  return rankings;
}

// Common rows, of which any share may point to the label. A rare label wins only in bags with many.
// Negative sampling would learn its top answer for the purest bags as a fact, so it is spared them.
Rehearsal::Bag Rehearsal::Draw(uint32_t label, size_t size, simd::Random& random) const {
  const float most = loss_ == formats::Loss::kNegativeSampling ? 0.6F : 1;
  const Bag& telling = telling_rows_[label];
  const float share = telling.empty() ? 0 : most * random.Uniform();
  Bag bag(size);
  for (uint32_t& row : bag) row = AnyOf(random.Uniform() < share ? telling : common_rows_, random);
  return bag;
}

// Half are of any label. The others are near misses of a real example: they have a label that the
// base takes it for, and its rows, as often as that label had them. So a new label comes to rest on
// what is new, and not on what it shares with an old one.
std::vector<Rehearsal::Bag> Rehearsal::MakeUp(std::span<const Bag> real, size_t count,
                                              simd::Random& random) const {
  const std::vector<Ranking> guesses = Rank(real, kGuesses);
  std::unordered_map<uint32_t, float> uses;
  float all_uses = 0;
  for (const Bag& bag : real) {
    for (const uint32_t row : bag) ++uses[row];
    all_uses += static_cast<float>(bag.size());
  }

  std::vector<Bag> bags(count);
  for (Bag& bag : bags) {
    const size_t i = random.Below(real.size());
    const std::vector<Prediction>& guessed = guesses[i].predictions;
    const bool is_near = !guessed.empty() && random.Uniform() < 0.5F;
    const uint32_t label = is_near ? AnyOf(guessed, random).label : AnyOf(common_labels_, random);
    bag = Draw(label, std::max<size_t>(real[i].size(), 1), random);
    for (size_t j = 0; is_near && j < real[i].size(); ++j) {
      const uint32_t row = real[i][j];
      if (random.Uniform() * uses[row] < Frequency(row, label) * all_uses) bag[j] = row;
    }
  }
  return bags;
}

void Rehearsal::Interleave(const ExampleList& real, double ratio, simd::Random& random,
                           ExampleList& examples) const {
  // The answers of negative sampling are no probabilities, so only the top one is taken.
  const bool takes_top = loss_ == formats::Loss::kNegativeSampling;
  const bool is_one_vs_all = loss_ == formats::Loss::kOneVsAll;
  constexpr size_t kAnswers = 8;
  std::vector<Bag> known(real.size());
  for (size_t i = 0; i < real.size(); ++i) {
    for (const uint32_t row : real[i].rows) {
      if (const std::optional<uint32_t> old = rows_.InBase(row)) known[i].push_back(*old);
    }
  }
  const size_t count =
      common_rows_.empty() ? 0 : static_cast<size_t>(ratio * real.size() + random.Real());
  const std::vector<Bag> bags = MakeUp(known, count, random);
  const std::vector<Ranking> answers = Rank(bags, kAnswers);

  for (size_t i = 0, next = 0; i < real.size(); ++i) {
    examples.Append(real[i]);
    for (; next < (i + 1) * count / real.size(); ++next) {
      for (const uint32_t row : bags[next]) examples.rows.push_back(rows_[row]);
      // Labels are drawn by their probabilities, so that the base has no error on average.
      float draw = takes_top ? 0 : random.Uniform();
      for (const Prediction& answer : answers[next].predictions) {
        if (draw >= 0 && draw < answer.probability())
          examples.targets.push_back(labels_[answer.label]);
        draw = is_one_vs_all ? random.Uniform() : draw - answer.probability();
      }
      examples.Pending().targets.empty() && !is_one_vs_all ? examples.Discard()
                                                           : examples.Commit(1);
    }
  }
}

}  // namespace latent::fasttext::minibatch
