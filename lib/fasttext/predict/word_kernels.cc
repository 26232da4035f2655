#include "lib/fasttext/predict/word_kernels.h"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/fasttext/predict/word_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "lib/fasttext/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace latent::fasttext::HWY_NAMESPACE {
namespace {

// A bit for each byte of a block that IsSeparator.
HWY_INLINE uint64_t Separators(const char* block) {
  const hn::CappedTag<int8_t, kScanBlock> d;
  uint64_t all = 0;
  for (size_t i = 0; i < kScanBlock; i += hn::Lanes(d)) {
    const auto bytes = hn::LoadU(d, reinterpret_cast<const int8_t*>(block) + i);
    const auto blank = hn::Or(hn::Eq(bytes, hn::Set(d, ' ')), hn::Eq(bytes, hn::Zero(d)));
    const auto control =
        hn::And(hn::Gt(bytes, hn::Set(d, '\t' - 1)), hn::Lt(bytes, hn::Set(d, '\r' + 1)));
    uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Or(blank, control), reinterpret_cast<uint8_t*>(&bits));
    all |= bits << i;
  }
  return all;
}

}  // namespace

size_t FindWords(std::string_view text, uint32_t* edges) {
  constexpr int kAtOnce = 8;
  size_t count = 0;
  uint64_t after_word = 0;
  for (uint32_t start = 0; start < text.size(); start += kScanBlock) {
    const uint64_t in_word = ~Separators(&text[start]);
    uint64_t changes = in_word ^ (in_word << 1 | after_word);
    after_word = in_word >> 63;
    uint32_t* next = edges + count;
    count += hwy::PopCount(changes);
    // Writing a few too many spares the branch that would be mispredicted in every block.
    for (; next < edges + count; next += kAtOnce) {
      for (int i = 0; i < kAtOnce; ++i, changes &= changes - 1)
        next[i] = start + std::countr_zero(changes);
    }
  }
  return count / 2;
}

void AddTerms(const Term* const* terms, size_t count, std::span<float> subtotal) {
  const hn::CappedTag<float, kFloatsPerLine> d;
  constexpr size_t kVectors = kFloatsPerLine / hn::MaxLanes(d);
  for (size_t line = 0; line < subtotal.size(); line += kFloatsPerLine) {
    hn::Vec<decltype(d)> sums[kVectors];
    for (size_t v = 0; v < kVectors; ++v)
      sums[v] = hn::LoadU(d, &subtotal[line + v * hn::Lanes(d)]);
    for (size_t i = 0; i < count; ++i) {
      __builtin_prefetch(terms[count + i]->sum() + line);
      for (size_t v = 0; v < kVectors; ++v)
        sums[v] = hn::Add(sums[v], hn::LoadU(d, terms[i]->sum() + line + v * hn::Lanes(d)));
    }
    for (size_t v = 0; v < kVectors; ++v)
      hn::StoreU(sums[v], d, &subtotal[line + v * hn::Lanes(d)]);
  }
}

double Carry(std::span<float> subtotal, double* total) {
  const hn::CappedTag<double, kFloatsPerLine / 2> wide;
  const hn::Rebind<float, decltype(wide)> d;
  auto squares = hn::Zero(wide);
  for (size_t j = 0; j < subtotal.size(); j += hn::Lanes(d)) {
    const auto sum =
        hn::Add(hn::LoadU(wide, total + j), hn::PromoteTo(wide, hn::LoadU(d, &subtotal[j])));
    hn::StoreU(sum, wide, total + j);
    hn::StoreU(hn::Zero(d), d, &subtotal[j]);
    squares = hn::MulAdd(sum, sum, squares);
  }
  return std::sqrt(hn::GetLane(hn::SumOfLanes(wide, squares)));
}

}  // namespace latent::fasttext::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace latent::fasttext {

HWY_EXPORT(FindWords);
HWY_EXPORT(AddTerms);
HWY_EXPORT(Carry);

size_t FindWords(std::string_view text, uint32_t* edges) {
  return HWY_DYNAMIC_DISPATCH(FindWords)(text, edges);
}

void AddTerms(const Term* const* terms, size_t count, std::span<float> subtotal) {
  HWY_DYNAMIC_DISPATCH(AddTerms)(terms, count, subtotal);
}

double Carry(std::span<float> subtotal, double* total) {
  return HWY_DYNAMIC_DISPATCH(Carry)(subtotal, total);
}

}  // namespace latent::fasttext
#endif
