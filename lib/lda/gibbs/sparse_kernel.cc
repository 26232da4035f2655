// The draw for SparseCounts, after F+LDA (Yu, Hsieh, Yun, Vishwanathan and Dhillon, 2015).
//
// With q[k] = (the term's tokens in k + eta) / (all tokens in k + terms * eta), a topic's weight is
//
//     the document's tokens in k * q[k]  +  alpha[k] * q[k].
//
// The first part is zero but for the topics that the document lists. The second is the same for all
// tokens of a term, so they are taken together, and its sums over groups of topics are kept up to
// date. A draw picks a part and then a topic within it: nothing is approximated.
#include <algorithm>
#include <array>

#include "lib/lda/gibbs/sparse_counts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/lda/gibbs/sparse_kernel.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

#include "lib/lda/gibbs/term_weights-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::lda::gibbs::HWY_NAMESPACE {
namespace {

// The compiler makes a load and an insertion for each lane. Most CPUs' gather is slower.
HWY_INLINE FloatVector Gather(const float* values, const int32_t* indices, uint32_t index_bits) {
  HWY_ALIGN std::array<float, kLanes> lanes;
  for (size_t i = 0; i < kLanes; ++i) lanes[i] = values[indices[i] & index_bits];
  return hn::Load(Floats(), lanes.data());
}

// The place of `topic` in a document's list, or the list's size.
HWY_INLINE size_t Find(const int32_t* list, size_t size, IntVector topic_bits, size_t topic) {
  const Ints d;
  IntVector place = hn::Set(d, static_cast<int32_t>(size));
  IntVector index = hn::Iota(d, 0);
  for (size_t i = 0; i < size; i += kLanes, index = hn::Add(index, hn::Set(d, kLanes))) {
    const IntVector topics = hn::And(hn::LoadU(d, list + i), topic_bits);
    place = hn::IfThenElse(hn::Eq(topics, hn::Set(d, static_cast<int32_t>(topic))), index, place);
  }
  return hn::GetLane(hn::MinOfLanes(d, place));
}

// A block, or some of its terms, under way. Call the four phases in order for each token, and then
// Finish.
template <bool kLag>
class Walk {
 public:
  HWY_INLINE Walk(SparseCounts& counts, const Block& block, const Smoothing& smoothing,
                  TermScratch& scratch)
      : counts_(counts),
        weights_(smoothing, block.totals, scratch),
        token_(block.tokens.data()),
        end_(token_ + block.tokens.size()),
        topic_(block.topics),
        totals_(block.totals),
        random_(block.random),
        shift_(counts.documents.shift()),
        one_(1 << shift_) {}

  bool has_ended() const { return token_ == end_; }
  uint32_t document() const { return token_->document; }

  // The token stays in its document's list, since a vector load would wait for a store to that.
  HWY_INLINE void TakeOut() {
    int64_t* const term = counts_.terms[token_->term];
    if (term != term_ || --run_left_ == 0) {
      if (term_ != nullptr) weights_.Store(term_, shift_);
      weights_.Load(term_ = term, shift_);
      run_left_ = TermWeights<kLag>::kMaxRun;
      PrefetchTerm();
    }
    list_ = counts_.documents[token_->document];
    size_ = list_[-1];
    weights_.template Change<-1>(*topic_);
    PrefetchAhead();
  }

  HWY_INLINE void Weigh() {
    const Ints d;
    const IntVector old = hn::Set(d, *topic_);
    IntVector old_places = hn::Zero(d);
    IntVector places = hn::Iota(d, 0);
    const auto add = [&](size_t /*distribution*/, size_t i, FloatVector sums) HWY_ATTR {
      const IntVector entries = hn::LoadU(d, list_ + i);
      const IntVector is_old =
          hn::VecFromMask(d, hn::Eq(hn::And(entries, hn::Set(d, one_ - 1)), old));
      const IntVector counts = hn::Add(hn::ShiftRightSame(entries, shift_), is_old);
      old_places = hn::Or(old_places, hn::And(places, is_old));
      places = hn::Add(places, hn::Set(d, kLanes));
      return hn::MulAdd(hn::ConvertTo(Floats(), counts), Gather(weights_.q(), list_ + i, one_ - 1),
                        sums);
    };
    listed_ = Categorical(size_, weights_.scratch_sums(), add);
    old_place_ = hn::GetLane(hn::MaxOfLanes(d, old_places));
    point_ = random_.Uniform() * (listed_.total() + weights_.prior_part());
  }

  HWY_INLINE void Draw() {
    if (point_ < listed_.total()) {
      place_ = listed_.At({point_})[0];
      *topic_ = list_[place_] & (one_ - 1);
    } else {
      *topic_ = weights_.Draw(random_);
      place_ = Find(list_, size_, hn::Set(Ints(), one_ - 1), *topic_);
    }
  }

  // This step has no branch, since none could be predicted.
  HWY_INLINE void PutBack() {
    const int32_t gained = (list_[place_] & -one_) + one_ + *topic_;
    const int32_t left = list_[old_place_] - (place_ == old_place_ ? 0 : one_);
    const size_t last = size_ - (place_ == size_ ? 0 : 1);
    const size_t emptied = left < one_ ? 1 : 0;  // Then the last entry takes its place.
    weights_.template Change<1>(*topic_);
    list_[place_] = gained;
    list_[old_place_] = left;
    list_[old_place_] = list_[old_place_ + (last - old_place_) * emptied];
    list_[last + 1 - emptied] = counts_.documents.blank();
    list_[-1] = static_cast<int32_t>(last + 1 - emptied);
    ++token_;
    ++topic_;
  }

  HWY_INLINE void Step() {
    TakeOut();
    Weigh();
    Draw();
    PutBack();
  }

  HWY_INLINE void Finish() {
    while (!has_ended()) Step();
    if (term_ != nullptr) weights_.Store(term_, shift_);
    weights_.AddChangesTo(totals_);
  }

 private:
  static constexpr ptrdiff_t kStep = 2;  // A step is this many tokens.

  HWY_INLINE void PrefetchTerm() const {
    const int64_t* list = counts_.terms[token_[std::min(6 * kStep, end_ - token_ - 1)].term] - 1;
    for (size_t line = 0; line < 4; ++line) __builtin_prefetch(list + 8 * line);
  }

  // A document's list is reached in three steps, each of which may miss the cache.
  HWY_INLINE void PrefetchAhead() const {
    if (end_ - token_ <= 4 * kStep) return;
    __builtin_prefetch(token_ + 48);
    __builtin_prefetch(topic_ + 64);
    counts_.documents.PrefetchStart(token_[4 * kStep].document);
    __builtin_prefetch(counts_.documents[token_[2 * kStep].document] - 1);
    const int32_t* list = counts_.documents[token_[kStep].document] - 1;
    for (int32_t i = 0; i < *list; i += 96) {
      for (size_t line = 1; line <= 6; ++line) __builtin_prefetch(list + i + 16 * line);
    }
  }

  SparseCounts& counts_;
  TermWeights<kLag> weights_;
  const Token* token_;
  const Token* end_;
  Topic* topic_;
  int64_t* totals_;
  simd::Random random_;
  int shift_;
  int32_t one_;              // A count of one, in an entry.
  int64_t* term_ = nullptr;  // The list that `weights_` holds.
  size_t run_left_ = 0;

  // The members below describe the current token's document.
  int32_t* list_ = nullptr;
  size_t size_ = 0;
  Categorical listed_;
  float point_ = 0;
  size_t old_place_ = 0;
  size_t place_ = 0;
};

// Two walks, of different terms. A document's list can serve only one of them at a time.
void SampleByTerm(SparseCounts& counts, const Block& block, const Smoothing& smoothing,
                  SparseCounts::Scratch& scratch) {
  if (!smoothing.totals_lag) return Walk<false>(counts, block, smoothing, scratch[0]).Finish();
  const std::span<const Token> tokens = block.tokens;
  if (tokens.empty()) return;
  const size_t cut =
      std::ranges::lower_bound(tokens, tokens[tokens.size() / 2].term, {}, &Token::term) -
      tokens.begin();
  Walk<true> first(counts, {tokens.first(cut), block.topics, block.totals, block.random.Fork(0)},
                   smoothing, scratch[0]);
  Walk<true> second(counts,
                    {tokens.subspan(cut), block.topics + cut, block.totals, block.random.Fork(1)},
                    smoothing, scratch[1]);
  while (!first.has_ended() && !second.has_ended()) {
    if (HWY_UNLIKELY(first.document() == second.document())) {
      first.Step();
      continue;
    }
    first.TakeOut();
    second.TakeOut();
    first.Weigh();
    second.Weigh();
    first.Draw();
    second.Draw();
    first.PutBack();
    second.PutBack();
  }
  second.Finish();
  first.Finish();
}

}  // namespace
}  // namespace latent::lda::gibbs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::lda::gibbs {

HWY_EXPORT(SampleByTerm);

void SparseCounts::Sample(const Block& block, const Smoothing& smoothing, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(SampleByTerm)(*this, block, smoothing, scratch);
}

}  // namespace latent::lda::gibbs
#endif
