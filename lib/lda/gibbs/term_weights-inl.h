// The part of the sparse draw that belongs to a term; sparse_kernel.cc has the whole.

// Highway compiles this once for each target.
#if defined(LATENT_LIB_LDA_GIBBS_TERM_WEIGHTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LATENT_LIB_LDA_GIBBS_TERM_WEIGHTS_INL_H
#undef LATENT_LIB_LDA_GIBBS_TERM_WEIGHTS_INL_H
#else
#define LATENT_LIB_LDA_GIBBS_TERM_WEIGHTS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/lda/gibbs/categorical-inl.h"
#include "lib/lda/gibbs/sparse_counts.h"

HWY_BEFORE_NAMESPACE();
namespace latent::lda::gibbs::HWY_NAMESPACE {

// q, and the sums of alpha * q over groups of topics, for one term at a time.
template <bool kLag>
class TermWeights {
 public:
  // Rounding errors gather in the sums, so a term is loaded afresh after this many tokens.
  static constexpr size_t kMaxRun = 2048;

  HWY_INLINE TermWeights(const Smoothing& smoothing, const int64_t* totals, TermScratch& scratch)
      : smoothing_(smoothing),
        group_shift_(std::max<int>(4, std::bit_width(smoothing.topics) / 2)),
        groups_((smoothing.topics >> group_shift_) + 1) {
    const size_t stride = groups_ << group_shift_;
    const size_t group_stride = simd::RoundUp(groups_, simd::kMaxFloatLanes);
    scratch.states.Reserve(smoothing.topics);
    scratch.floats.Reserve(2 * stride + 2 * group_stride);
    scratch.topics.Reserve(smoothing.topics + kMaxRun);
    states_ = scratch.states.data();
    listed_ = scratch.topics.data();
    q_ = scratch.floats.data();
    eta_sums_ = q_ + stride;
    term_sums_ = eta_sums_ + group_stride;
    scratch_sums_ = term_sums_ + group_stride;
    std::fill(q_, scratch_sums_, 0.0F);
    for (size_t k = 0; k < smoothing.topics; ++k) {
      states_[k] = {.total = kLag ? 0 : totals[k], .inverse = smoothing.InverseTotal(totals[k])};
      q_[k] = smoothing.eta * states_[k].inverse;
      eta_sums_[k >> group_shift_] += smoothing.alpha[k] * q_[k];
      eta_part_ += smoothing.alpha[k] * q_[k];
    }
  }

  void AddChangesTo(int64_t* totals) const {
    for (size_t k = 0; k < smoothing_.topics; ++k)
      totals[k] = (kLag ? totals[k] : 0) + states_[k].total;
  }

  const float* q() const { return q_; }                  // q is zero just past the topics.
  float* scratch_sums() const { return scratch_sums_; }  // Scratch space for any Categorical.
  float prior_part() const { return std::max(static_cast<float>(eta_part_ + term_part_), 0.0F); }

  // Takes a term's list, which Store gives back before the next.
  HWY_INLINE void Load(const int64_t* list, int shift) {
    for (size_t i = 0; i < groups_; i += kLanes) {
      hn::Store(hn::Zero(Floats()), Floats(), term_sums_ + i);
    }
    double part = 0;
    listed_size_ = list[-1];
    for (size_t i = 0; i < listed_size_; ++i) {
      const size_t k = list[i] & ((1 << shift) - 1);
      const auto count = static_cast<int32_t>(list[i] >> shift);
      const float probability = static_cast<float>(count) * states_[k].inverse;
      const float mass = smoothing_.alpha[k] * probability;
      listed_[i] = k;
      states_[k].count = count;
      q_[k] += probability;
      term_sums_[k >> group_shift_] += mass;
      part += mass;
    }
    term_part_ = part;
  }

  HWY_INLINE void Store(int64_t* list, int shift) {
    int64_t size = 0;
    for (const size_t k : std::span(listed_, listed_size_)) {
      const int64_t count = std::exchange(states_[k].count, 0);
      q_[k] = smoothing_.eta * states_[k].inverse;
      list[size] = count << shift | static_cast<int64_t>(k);
      size += count != 0 ? 1 : 0;
    }
    list[-1] = size;
  }

  template <int kChange>
  HWY_INLINE void Change(size_t k) {
    const auto [total, old_inverse, count] = states_[k];
    const float alpha = smoothing_.alpha[k];
    const float inverse = kLag ? old_inverse : smoothing_.InverseTotal(total + kChange);
    const float probability = static_cast<float>(count + kChange) * inverse;
    const float term_change =
        alpha * (kLag ? kChange * inverse : probability - static_cast<float>(count) * old_inverse);
    states_[k].total = total + kChange;
    states_[k].count = count + kChange;
    q_[k] = smoothing_.eta * inverse + probability;
    term_sums_[k >> group_shift_] += term_change;
    term_part_ += term_change;
    if constexpr (!kLag) {
      const float eta_change = alpha * smoothing_.eta * (inverse - old_inverse);
      states_[k].inverse = inverse;
      eta_sums_[k >> group_shift_] += eta_change;
      eta_part_ += eta_change;
    }
    if constexpr (kChange > 0) {
      listed_[listed_size_] = k;
      listed_size_ += count == 0 ? 1 : 0;
    }
  }

  // Draws a topic in proportion to alpha * q.
  HWY_INLINE size_t Draw(simd::Random& random) const {
    const Floats d;
    const auto add_groups = [&](size_t /*distribution*/, size_t i, FloatVector sums) HWY_ATTR {
      const FloatVector mass = hn::Add(hn::Load(d, eta_sums_ + i), hn::Load(d, term_sums_ + i));
      return hn::Add(sums, hn::ZeroIfNegative(mass));
    };
    const Categorical groups(groups_, scratch_sums_, add_groups);
    const size_t first =
        groups.total() > 0 ? groups.Draw({random.Uniform()})[0] << group_shift_ : 0;
    const auto add_topics = [&](size_t /*distribution*/, size_t i, FloatVector sums) HWY_ATTR {
      return hn::MulAdd(hn::Load(d, smoothing_.alpha + first + i), hn::Load(d, q_ + first + i),
                        sums);
    };
    return first + Categorical(size_t{1} << group_shift_, scratch_sums_, add_topics)
                       .Draw({random.Uniform()})[0];
  }

 private:
  Smoothing smoothing_;
  int group_shift_;
  size_t groups_;
  TermScratch::State* states_;
  float* q_;
  float* eta_sums_;   // The part of each group's sum of alpha * q that is due to eta.
  float* term_sums_;  // The part that is due to the term's tokens.
  float* scratch_sums_;
  double eta_part_ = 0;  // The same two parts, summed over all groups.
  double term_part_ = 0;
  Topic* listed_;  // Every topic in which the term has tokens is here, perhaps twice.
  size_t listed_size_ = 0;
};

}  // namespace latent::lda::gibbs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
