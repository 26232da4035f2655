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

// So far above any probability that the first sweep leaves nothing out: no token has a share yet.
constexpr float kFirstNormaliser = 1024;

// Plain sweeps creep towards the fixed point; this about halves their number.
constexpr float kMomentum = 0.88F;
constexpr float kMinKept = 0.25F;  // Of a topic's tokens, when momentum would take more away.

HWY_INLINE float Sum(Vector values) { return hn::GetLane(hn::SumOfLanes(Tag(), values)); }

// x86 estimates a reciprocal to 11 bits, several times faster than it divides.
HWY_INLINE Vector RoughQuotient(Vector dividend, Vector divisor) {
  return HWY_ARCH_X86 ? hn::Mul(dividend, hn::ApproximateReciprocal(divisor))
                      : hn::Div(dividend, divisor);
}

HWY_INLINE void ApplyCorrection(DocTermEntry& pairing) {
  pairing.normaliser *= pairing.share_sum;
  if (pairing.weight < 1) pairing.normaliser /= std::max(pairing.weight, kMinToken);
}

// A share is g[k] times a ratio, b[k] / (z + b[k]).
enum class SweepKind {
  kFreshRatios,  // Leaves each pairing's ratios in a row of its own.
  kOldRatios,    // Uses those again.
  kShares,       // For the M-step, where each pairing has its own g. Divides exactly.
};

// A pairing in registers, which the original cannot stay in, since a vector store may alias
// anything. Its ratio is multiplied through by the topic's total and divided by the scale.
template <SweepKind kKind>
class Sharer {
 public:
  HWY_INLINE Sharer(const TopicScale& model, const DocTermEntry& pairing, float* row)
      : word_(pairing.word),
        document_(pairing.document),
        row_(row),
        normaliser_(hn::Set(Tag(), pairing.normaliser * (1 / model.scale))),
        sum_(hn::Zero(Tag())) {}

  // Takes the topics from `k` on.
  HWY_INLINE void Share(size_t k, Vector eta, Vector totals, Vector mix) {
    const Tag d;
    if constexpr (kKind == SweepKind::kOldRatios) {
      sum_ = hn::MulAdd(hn::Load(d, row_ + k), mix, sum_);
    } else {
      const Vector count = hn::Add(hn::Load(d, word_ + k), eta);
      const Vector divisor = hn::MulAdd(normaliser_, totals, count);
      constexpr bool kExact = kKind == SweepKind::kShares;
      const Vector value = kExact ? hn::Mul(hn::Div(count, divisor), hn::Load(d, document_ + k))
                                  : RoughQuotient(count, divisor);
      sum_ = kExact ? hn::Add(value, sum_) : hn::MulAdd(value, mix, sum_);
      hn::Store(value, d, row_ + k);
    }
  }

  // Returns the factor that turns shares into tokens.
  HWY_INLINE Vector Finish(DocTermEntry& pairing) const {
    pairing.share_sum = Sum(sum_);
    return hn::Set(Tag(), pairing.weight / pairing.share_sum);
  }

 private:
  const float* word_;
  const float* document_;
  float* row_;
  Vector normaliser_;
  Vector sum_;
};

// Adds the tokens of as many pairings as there are indices. Several at once hide the wait for
// each sum.
template <SweepKind kKind, size_t... kIndex>
HWY_INLINE void Assign(const TopicScale model, DocTermEntry* pairings, float* rows, float* tokens,
                       std::index_sequence<kIndex...> /*indices*/) {
  const Tag d;
  const size_t row = RowSize(model.topics);
  const float* document = pairings->document;
  const Vector eta = hn::Set(d, model.eta * (1 / model.scale));
  Sharer<kKind> sharers[] = {{model, pairings[kIndex], rows + kIndex * row}...};
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    const Vector totals = hn::Load(d, model.totals + k);
    const Vector mix = hn::Load(d, document + k);
    (sharers[kIndex].Share(k, eta, totals, mix), ...);
  }
  const Vector factors[] = {sharers[kIndex].Finish(pairings[kIndex])...};
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    Vector total = hn::Load(d, tokens + k);
    ((total = hn::MulAdd(factors[kIndex], hn::Load(d, rows + kIndex * row + k), total)), ...);
    hn::Store(total, d, tokens + k);
  }
}

// Returns the first row of `scratch`: the pairings' tokens in each topic. In the E-step they all
// have the same g, and that factor is left out.
template <SweepKind kKind>
HWY_INLINE const float* Sweep(const TopicScale model, std::span<DocTermEntry> pairings,
                              float* scratch) {
  constexpr size_t kAtOnce = kKind == SweepKind::kOldRatios ? 8 : 4;
  const Tag d;
  const size_t row = RowSize(model.topics);
  const size_t stride = kKind == SweepKind::kShares ? 0 : row;
  float* rows = scratch + 2 * row;
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) hn::Store(hn::Zero(d), d, scratch + k);
  size_t i = 0;
  for (; i + kAtOnce <= pairings.size(); i += kAtOnce) {
    Assign<kKind>(model, &pairings[i], rows + i * stride, scratch,
                  std::make_index_sequence<kAtOnce>());
  }
  for (; i < pairings.size(); ++i) {
    Assign<kKind>(model, &pairings[i], rows + i * stride, scratch, std::make_index_sequence<1>());
  }
  return scratch;
}

// Sets `tokens` to the result of a sweep, and returns how far that lies from `document`. Each
// topic of `document` moves there, and on by `momentum` times its step unless it has overshot.
HWY_INLINE float Advance(size_t topics, const float* alpha, const float* swept, float momentum,
                         float* tokens, float* document) {
  const Tag d;
  Vector change = hn::Zero(d);
  for (size_t k = 0; k < topics; k += hn::Lanes(d)) {
    const Vector prior = hn::Load(d, alpha + k);
    const Vector mix = hn::Load(d, document + k);
    const Vector fresh = hn::Mul(mix, hn::Load(d, swept + k));
    const Vector step = hn::Sub(fresh, hn::Load(d, tokens + k));
    const Vector pull = hn::Sub(hn::Add(prior, fresh), mix);
    const Vector push =
        hn::IfThenElseZero(hn::Gt(hn::Mul(step, pull), hn::Zero(d)), hn::Set(d, momentum));
    const Vector ahead =
        hn::Max(hn::MulAdd(push, step, fresh), hn::Mul(hn::Set(d, kMinKept), fresh));
    change = hn::Add(change, hn::Abs(pull));
    hn::Store(fresh, d, tokens + k);
    hn::Store(hn::Add(prior, ahead), d, document + k);
  }
  return Sum(change);
}

// Once z is near its mark, it changes all of a pairing's ratios by almost the same factor, which
// cancels. So most sweeps keep the old ones, though only fresh ones can show that g has settled.
bool IsFreshDue(int sweeps_done) { return sweeps_done < 3 || sweeps_done % 6 == 0; }

int FitDocument(const TopicScale& model, const float* alpha, FitLimits limits,
                std::span<DocTermEntry> pairings, float* document, float* scratch) {
  const size_t topics = model.topics;
  float length = 0;
  for (DocTermEntry& pairing : pairings) {
    pairing.document = document;
    pairing.normaliser = kFirstNormaliser;
    length += pairing.weight;
  }
  float* tokens = scratch + RowSize(topics);
  std::fill_n(tokens, RowSize(topics), 0.0F);
  for (size_t k = 0; k < topics; ++k) document[k] = alpha[k] + length / topics;

  const float token = length < pairings.size() ? length / pairings.size() : 1;
  const float threshold = limits.threshold * token * topics;
  int sweeps = 0;
  for (bool fresh = true, done = false; !done;) {
    const float* swept = fresh ? Sweep<SweepKind::kFreshRatios>(model, pairings, scratch)
                               : Sweep<SweepKind::kOldRatios>(model, pairings, scratch);
    const float momentum = ++sweeps == 1 ? 0 : kMomentum;
    const bool settled = Advance(topics, alpha, swept, momentum, tokens, document) < threshold;
    done = sweeps >= limits.sweeps || (settled && fresh);
    fresh = done || settled || IsFreshDue(sweeps);
    if (fresh) std::for_each(pairings.begin(), pairings.end(), ApplyCorrection);
  }
  for (size_t k = 0; k < topics; ++k) document[k] = alpha[k] + tokens[k];
  return sweeps;
}

void UpdateWord(const TopicScale& model, std::span<DocTermEntry> pairings, float step, float* word,
                float* tokens, float* scratch) {
  const Tag d;
  const float* fresh = Sweep<SweepKind::kShares>(model, pairings, scratch);
  for (size_t k = 0, topics = model.topics; k < topics; k += hn::Lanes(d)) {
    const Vector more = hn::Load(d, fresh + k);
    hn::Store(hn::MulAdd(hn::Set(d, step), more, hn::Load(d, word + k)), d, word + k);
    hn::Store(hn::Add(more, hn::Load(d, tokens + k)), d, tokens + k);
  }
}

// b[k] without the token's own count, which would make a rare word agree with its document.
HWY_INLINE Vector LeaveOneOut(const TopicScale& model, const DocTermEntry& entry, size_t k) {
  const Tag d;
  const Vector eta = hn::Set(d, model.eta);
  const Vector totals = hn::Load(d, model.totals + k);
  const Vector count = hn::MulAdd(hn::Set(d, model.scale), hn::Load(d, entry.word + k), eta);
  const Vector ratio = hn::Div(count, hn::MulAdd(hn::Set(d, entry.normaliser), totals, count));
  return hn::Div(hn::Max(hn::NegMulAdd(ratio, hn::Load(d, entry.document + k), count), eta),
                 totals);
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
HWY_EXPORT(WeighPair);

int FitDocument(const TopicScale& model, const float* alpha, FitLimits limits,
                std::span<DocTermEntry> pairings, float* document, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(FitDocument)(model, alpha, limits, pairings, document, scratch);
}

void UpdateWord(const TopicScale& model, std::span<DocTermEntry> pairings, float step, float* word,
                float* tokens, float* scratch) {
  HWY_DYNAMIC_DISPATCH(UpdateWord)(model, pairings, step, word, tokens, scratch);
}

double WeighPair(const TopicScale& model, const float* alpha, float token_weight,
                 const DocTermEntry& first, const DocTermEntry& second, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(WeighPair)(model, alpha, token_weight, first, second, scratch);
}

}  // namespace latent::lda
#endif
