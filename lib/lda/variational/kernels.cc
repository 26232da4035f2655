#include "lib/lda/variational/kernels.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/lda/variational/kernels.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace latent::lda::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, simd::kMaxFloatLanes>;
using Vector = hn::Vec<Tag>;

// This z is so far above any probability that the first sweep takes no token out of gamma.
constexpr float kFirstNormaliser = 1024;

// Plain sweeps creep towards the fixed point; this about halves their number.
constexpr float kMomentum = 0.88F;
constexpr float kMinKept = 0.25F;  // Momentum leaves at least this part of a topic's tokens.

HWY_INLINE float Sum(Vector values) { return hn::GetLane(hn::SumOfLanes(Tag(), values)); }

// x86 estimates a reciprocal to 11 bits, several times faster than it divides.
HWY_INLINE Vector RoughQuotient(Vector dividend, Vector divisor) {
  return HWY_ARCH_X86 ? hn::Mul(dividend, hn::ApproximateReciprocal(divisor))
                      : hn::Div(dividend, divisor);
}

inline void ApplyCorrection(DocTermEntry& entry) {
  entry.normaliser *= entry.responsibility_sum;
  if (entry.weight < 1) entry.normaliser /= std::max(entry.weight, kMinToken);
}

// A responsibility is g[k] times a ratio, b[k] / (z + b[k]).
enum class SweepKind {
  kFreshRatios,  // Leaves each entry's ratios in a row of its own.
  kOldRatios,    // Uses the stored ratios again.
  kMStep,        // For the M-step, where each entry has its own g. Divides exactly.
};

// A copy of an entry that can stay in registers; a vector store might alias the original.
// Its ratio is multiplied through by the topic's total and divided by the scale.
template <SweepKind kKind>
class EntryCursor {
 public:
  HWY_INLINE EntryCursor(const TopicScale& model, const DocTermEntry& entry, float* row)
      : word_(entry.word),
        gamma_(entry.gamma),
        row_(row),
        normaliser_(hn::Set(Tag(), entry.normaliser * (1 / model.scale))),
        sum_(hn::Zero(Tag())) {}

  // Takes the topics from `k` on.
  HWY_INLINE void Add(size_t k, Vector eta, Vector totals, Vector gamma) {
    const Tag d;
    if constexpr (kKind == SweepKind::kOldRatios) {
      sum_ = hn::MulAdd(hn::Load(d, row_ + k), gamma, sum_);
    } else {
      const Vector count = hn::Add(hn::Load(d, word_ + k), eta);
      const Vector divisor = hn::MulAdd(normaliser_, totals, count);
      constexpr bool kExact = kKind == SweepKind::kMStep;
      const Vector value = kExact ? hn::Mul(hn::Div(count, divisor), hn::Load(d, gamma_ + k))
                                  : RoughQuotient(count, divisor);
      sum_ = kExact ? hn::Add(value, sum_) : hn::MulAdd(value, gamma, sum_);
      hn::Store(value, d, row_ + k);
    }
  }

  // Returns the factor that turns unscaled responsibilities into tokens.
  HWY_INLINE Vector Finish(DocTermEntry& entry) const {
    entry.responsibility_sum = Sum(sum_);
    return hn::Set(Tag(), entry.weight / entry.responsibility_sum);
  }

 private:
  const float* word_;
  const float* gamma_;
  float* row_;
  Vector normaliser_;
  Vector sum_;
};

// Adds the tokens of as many entries as there are indices. Several at once hide the wait for
// each sum.
template <SweepKind kKind, size_t... kIndex>
HWY_INLINE void Assign(const TopicScale model, DocTermEntry* entries, float* rows, float* tokens,
                       std::index_sequence<kIndex...> /*indices*/) {
  const Tag d;
  const size_t row = RowSize(model.topics);
  const float* document = entries->gamma;
  const Vector eta = hn::Set(d, model.eta * (1 / model.scale));
  EntryCursor<kKind> cursors[] = {{model, entries[kIndex], rows + kIndex * row}...};
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    const Vector totals = hn::Load(d, model.totals + k);
    const Vector gamma = hn::Load(d, document + k);
    (cursors[kIndex].Add(k, eta, totals, gamma), ...);
  }
  const Vector factors[] = {cursors[kIndex].Finish(entries[kIndex])...};
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    Vector total = hn::Load(d, tokens + k);
    ((total = hn::MulAdd(factors[kIndex], hn::Load(d, rows + kIndex * row + k), total)), ...);
    hn::Store(total, d, tokens + k);
  }
}

// Returns the first row of `scratch`: the entries' tokens in each topic. In the E-step they all
// have the same g, and that factor is left out.
template <SweepKind kKind>
HWY_INLINE const float* Sweep(const TopicScale model, std::span<DocTermEntry> entries,
                              float* scratch) {
  constexpr size_t kAtOnce = kKind == SweepKind::kOldRatios ? 8 : 4;
  const Tag d;
  const size_t row = RowSize(model.topics);
  const size_t stride = kKind == SweepKind::kMStep ? 0 : row;
  float* rows = scratch + 2 * row;
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) hn::Store(hn::Zero(d), d, scratch + k);
  size_t i = 0;
  for (; i + kAtOnce <= entries.size(); i += kAtOnce) {
    if constexpr (kKind == SweepKind::kFreshRatios) {
      const size_t end = std::min(i + kRowsAhead + kAtOnce, entries.size());
      for (size_t j = i + kRowsAhead; j < end; ++j) PrefetchRow(entries[j].word, model.topics);
    }
    Assign<kKind>(model, &entries[i], rows + i * stride, scratch,
                  std::make_index_sequence<kAtOnce>());
  }
  for (; i < entries.size(); ++i) {
    Assign<kKind>(model, &entries[i], rows + i * stride, scratch, std::make_index_sequence<1>());
  }
  return scratch;
}

// Sets `tokens` to the result of a sweep, and returns how far that lies from `gamma`. Each
// topic of `gamma` moves there, and on by `momentum` times its step unless it has overshot.
HWY_INLINE float Advance(size_t topics, const float* alpha, const float* swept, float momentum,
                         float* tokens, float* gamma) {
  const Tag d;
  Vector change = hn::Zero(d);
  for (size_t k = 0; k < topics; k += hn::Lanes(d)) {
    const Vector prior = hn::Load(d, alpha + k);
    const Vector current = hn::Load(d, gamma + k);
    const Vector fresh = hn::Mul(current, hn::Load(d, swept + k));
    const Vector step = hn::Sub(fresh, hn::Load(d, tokens + k));
    const Vector pull = hn::Sub(hn::Add(prior, fresh), current);
    const Vector push =
        hn::IfThenElseZero(hn::Gt(hn::Mul(step, pull), hn::Zero(d)), hn::Set(d, momentum));
    const Vector ahead =
        hn::Max(hn::MulAdd(push, step, fresh), hn::Mul(hn::Set(d, kMinKept), fresh));
    change = hn::Add(change, hn::Abs(pull));
    hn::Store(fresh, d, tokens + k);
    hn::Store(hn::Add(prior, ahead), d, gamma + k);
  }
  return Sum(change);
}

// Once z is near its mark, it changes all of an entry's ratios by almost the same factor, which
// cancels. So most sweeps keep the old ratios, though only fresh ones can show that g has settled.
bool IsFreshDue(int sweeps_done) { return sweeps_done < 3 || sweeps_done % 6 == 0; }

int FitDocument(const TopicScale& model, const float* alpha, FitLimits limits,
                std::span<DocTermEntry> entries, float* gamma, float* scratch) {
  const size_t topics = model.topics;
  float length = 0;
  for (DocTermEntry& entry : entries) {
    entry.gamma = gamma;
    entry.normaliser = kFirstNormaliser;
    length += entry.weight;
  }
  float* tokens = scratch + RowSize(topics);
  std::fill_n(tokens, RowSize(topics), 0.0F);
  for (size_t k = 0; k < topics; ++k) gamma[k] = alpha[k] + length / topics;

  const float token = length < entries.size() ? length / entries.size() : 1;
  const float threshold = limits.threshold * token * topics;
  int sweeps = 0;
  for (bool fresh = true, done = false; !done;) {
    const float* swept = fresh ? Sweep<SweepKind::kFreshRatios>(model, entries, scratch)
                               : Sweep<SweepKind::kOldRatios>(model, entries, scratch);
    const float momentum = ++sweeps == 1 ? 0 : kMomentum;
    const bool settled = Advance(topics, alpha, swept, momentum, tokens, gamma) < threshold;
    done = sweeps >= limits.sweeps || (settled && fresh);
    fresh = done || settled || IsFreshDue(sweeps);
    if (fresh) std::for_each(entries.begin(), entries.end(), ApplyCorrection);
  }
  for (size_t k = 0; k < topics; ++k) gamma[k] = alpha[k] + tokens[k];
  return sweeps;
}

void UpdateWord(const TopicScale& model, std::span<DocTermEntry> entries, float step, float* word,
                float* tokens, float* scratch) {
  const Tag d;
  const float* fresh = Sweep<SweepKind::kMStep>(model, entries, scratch);
  for (size_t k = 0, topics = model.topics; k < topics; k += hn::Lanes(d)) {
    const Vector more = hn::Load(d, fresh + k);
    hn::Store(hn::MulAdd(hn::Set(d, step), more, hn::Load(d, word + k)), d, word + k);
    hn::Store(hn::Add(more, hn::Load(d, tokens + k)), d, tokens + k);
  }
}

void SumRows(size_t topics, const float* row, float factor, const float* more, float* sum) {
  const Tag d;
  for (size_t k = 0; k < topics; k += hn::Lanes(d))
    hn::Store(hn::MulAdd(hn::Set(d, factor), hn::Load(d, more + k), hn::Load(d, row + k)), d,
              sum + k);
}

// b[k] without the token's own count, which would make a rare word agree with its document.
HWY_INLINE Vector LeaveOneOut(const TopicScale& model, const DocTermEntry& entry, size_t k) {
  const Tag d;
  const Vector eta = hn::Set(d, model.eta);
  const Vector totals = hn::Load(d, model.totals + k);
  const Vector count = hn::MulAdd(hn::Set(d, model.scale), hn::Load(d, entry.word + k), eta);
  const Vector ratio = hn::Div(count, hn::MulAdd(hn::Set(d, entry.normaliser), totals, count));
  return hn::Div(hn::Max(hn::NegMulAdd(ratio, hn::Load(d, entry.gamma + k), count), eta), totals);
}

double WeighPair(const TopicScale& model, const float* alpha, float token_weight,
                 const DocTermEntry& first, const DocTermEntry& second, float* scratch) {
  const Tag d;
  float* firsts = scratch + RowSize(model.topics);
  float* seconds = firsts + RowSize(model.topics);
  Vector first_sum = hn::Zero(d);
  Vector second_sum = hn::Zero(d);
  Vector both_sum = hn::Zero(d);
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    const Vector of_second = LeaveOneOut(model, second, k);
    const Vector x = hn::Mul(hn::Load(d, alpha + k), LeaveOneOut(model, first, k));
    const Vector y = hn::Mul(hn::Load(d, alpha + k), of_second);
    first_sum = hn::Add(first_sum, x);
    second_sum = hn::Add(second_sum, y);
    both_sum = hn::MulAdd(x, of_second, both_sum);
    hn::Store(x, d, firsts + k);
    hn::Store(y, d, seconds + k);
  }
  const double copied = 1.0 * token_weight * Sum(both_sum);
  const double likelihood = copied + 1.0 * Sum(first_sum) * Sum(second_sum);
  // Either token may be the later one, so each counts half.
  const Vector first_factor = hn::Set(d, static_cast<float>(0.5 * Sum(second_sum) / likelihood));
  const Vector second_factor = hn::Set(d, static_cast<float>(0.5 * Sum(first_sum) / likelihood));
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    const Vector sum = hn::MulAdd(first_factor, hn::Load(d, firsts + k), hn::Load(d, scratch + k));
    hn::Store(hn::MulAdd(second_factor, hn::Load(d, seconds + k), sum), d, scratch + k);
  }
  return copied / likelihood;
}

}  // namespace
}  // namespace latent::lda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::lda {

HWY_EXPORT(FitDocument);
HWY_EXPORT(UpdateWord);
HWY_EXPORT(SumRows);
HWY_EXPORT(WeighPair);

int FitDocument(const TopicScale& model, const float* alpha, FitLimits limits,
                std::span<DocTermEntry> entries, float* gamma, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(FitDocument)(model, alpha, limits, entries, gamma, scratch);
}

void UpdateWord(const TopicScale& model, std::span<DocTermEntry> entries, float step, float* word,
                float* tokens, float* scratch) {
  HWY_DYNAMIC_DISPATCH(UpdateWord)(model, entries, step, word, tokens, scratch);
}

void SumRows(size_t topics, const float* row, float factor, const float* more, float* sum) {
  HWY_DYNAMIC_DISPATCH(SumRows)(topics, row, factor, more, sum);
}

double WeighPair(const TopicScale& model, const float* alpha, float token_weight,
                 const DocTermEntry& first, const DocTermEntry& second, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(WeighPair)(model, alpha, token_weight, first, second, scratch);
}

}  // namespace latent::lda
#endif
