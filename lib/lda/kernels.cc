#include "lib/lda/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/lda/kernels.cc"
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

HWY_INLINE float Sum(Vector values) { return hn::GetLane(hn::SumOfLanes(Tag(), values)); }

// Stores the pairing's shares of the topics from `k` on, and returns them. Multiplying the
// formula through by the topic's total leaves one division.
HWY_INLINE Vector Share(const TopicScale& model, const Pairing& pairing, size_t k, float* shares) {
  const Tag d;
  const Vector count =
      hn::MulAdd(hn::Set(d, model.scale), hn::Load(d, pairing.word + k), hn::Set(d, model.eta));
  const Vector divisor =
      hn::MulAdd(hn::Set(d, pairing.normaliser), hn::Load(d, model.totals + k), count);
  const Vector share = hn::Mul(hn::Load(d, pairing.document + k), hn::Div(count, divisor));
  hn::Store(share, d, shares + k);
  return share;
}

// Corrects the normaliser, and returns the factor that turns shares into tokens. A weight below 1
// is a single token of that size.
HWY_INLINE Vector Normalise(Pairing& pairing, Vector share_sums) {
  constexpr float kSmallestToken = 1e-3F;
  const float sum = Sum(share_sums);
  pairing.normaliser *= sum;
  if (pairing.weight < 1) pairing.normaliser /= std::max(pairing.weight, kSmallestToken);
  return hn::Set(Tag(), pairing.weight / sum);
}

HWY_INLINE void AssignOne(const TopicScale model, Pairing& pairing, float* shares, float* tokens) {
  const Tag d;
  const Pairing copy = pairing;
  Vector sum = hn::Zero(d);
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    sum = hn::Add(sum, Share(model, copy, k, shares));
  }
  const Vector factor = Normalise(pairing, sum);
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    hn::Store(hn::MulAdd(factor, hn::Load(d, shares + k), hn::Load(d, tokens + k)), d, tokens + k);
  }
}

// Four at once hide the wait for each sum. Copies of the arguments stay in registers, which the
// originals cannot, since a vector store may alias anything.
HWY_INLINE void AssignFour(const TopicScale model, Pairing* pairings, float* shares,
                           float* tokens) {
  const Tag d;
  const size_t row = RowSize(model.topics);
  const Pairing p0 = pairings[0], p1 = pairings[1], p2 = pairings[2], p3 = pairings[3];
  Vector sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    sum0 = hn::Add(sum0, Share(model, p0, k, shares));
    sum1 = hn::Add(sum1, Share(model, p1, k, shares + row));
    sum2 = hn::Add(sum2, Share(model, p2, k, shares + 2 * row));
    sum3 = hn::Add(sum3, Share(model, p3, k, shares + 3 * row));
  }
  const Vector factor0 = Normalise(pairings[0], sum0), factor1 = Normalise(pairings[1], sum1);
  const Vector factor2 = Normalise(pairings[2], sum2), factor3 = Normalise(pairings[3], sum3);
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) {
    Vector total = hn::MulAdd(factor0, hn::Load(d, shares + k), hn::Load(d, tokens + k));
    total = hn::MulAdd(factor1, hn::Load(d, shares + row + k), total);
    total = hn::MulAdd(factor2, hn::Load(d, shares + 2 * row + k), total);
    total = hn::MulAdd(factor3, hn::Load(d, shares + 3 * row + k), total);
    hn::Store(total, d, tokens + k);
  }
}

// Returns the row, within `scratch`, of the pairings' tokens in each topic.
HWY_INLINE const float* Sweep(const TopicScale& model, std::span<Pairing> pairings,
                              float* scratch) {
  const Tag d;
  float* tokens = scratch;
  float* shares = scratch + RowSize(model.topics);
  for (size_t k = 0; k < model.topics; k += hn::Lanes(d)) hn::Store(hn::Zero(d), d, tokens + k);
  size_t i = 0;
  for (; i + 4 <= pairings.size(); i += 4) AssignFour(model, &pairings[i], shares, tokens);
  for (; i < pairings.size(); ++i) AssignOne(model, pairings[i], shares, tokens);
  return tokens;
}

// Sets `document` to alpha plus `tokens`, and returns the sum of its absolute changes.
HWY_INLINE float Replace(size_t topics, const float* alpha, const float* tokens, float* document) {
  const Tag d;
  Vector change = hn::Zero(d);
  for (size_t k = 0; k < topics; k += hn::Lanes(d)) {
    const Vector fresh = hn::Add(hn::Load(d, alpha + k), hn::Load(d, tokens + k));
    change = hn::Add(change, hn::AbsDiff(fresh, hn::Load(d, document + k)));
    hn::Store(fresh, d, document + k);
  }
  return Sum(change);
}

int FitDocument(const TopicScale& model, const float* alpha, FitLimits limits,
                std::span<Pairing> pairings, float* document, float* scratch) {
  const size_t topics = model.topics;
  float length = 0;
  for (Pairing& pairing : pairings) {
    pairing.document = document;
    pairing.normaliser = kFirstNormaliser;
    length += pairing.weight;
  }
  const float even_share = length / topics;
  for (size_t k = 0; k < topics; ++k) document[k] = alpha[k] + even_share;

  for (int sweeps = 1;; ++sweeps) {
    const float change = Replace(topics, alpha, Sweep(model, pairings, scratch), document);
    if (sweeps >= limits.sweeps || change < limits.threshold * topics) return sweeps;
  }
}

void UpdateWord(const TopicScale& model, std::span<Pairing> pairings, float step, float* word,
                float* tokens, float* scratch) {
  const Tag d;
  const float* fresh = Sweep(model, pairings, scratch);
  for (size_t k = 0, topics = model.topics; k < topics; k += hn::Lanes(d)) {
    const Vector more = hn::Load(d, fresh + k);
    hn::Store(hn::MulAdd(hn::Set(d, step), more, hn::Load(d, word + k)), d, word + k);
    hn::Store(hn::Add(more, hn::Load(d, tokens + k)), d, tokens + k);
  }
}

}  // namespace
}  // namespace latent::lda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::lda {

HWY_EXPORT(FitDocument);
HWY_EXPORT(UpdateWord);

int FitDocument(const TopicScale& model, const float* alpha, FitLimits limits,
                std::span<Pairing> pairings, float* document, float* scratch) {
  return HWY_DYNAMIC_DISPATCH(FitDocument)(model, alpha, limits, pairings, document, scratch);
}

void UpdateWord(const TopicScale& model, std::span<Pairing> pairings, float step, float* word,
                float* tokens, float* scratch) {
  HWY_DYNAMIC_DISPATCH(UpdateWord)(model, pairings, step, word, tokens, scratch);
}

}  // namespace latent::lda
#endif
