// A bit for each term: the quickest way to find the distinct terms of a minibatch, in order.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace latent::lda {

class TermSet {
 public:
  explicit TermSet(uint32_t terms) : words_(terms / 64 + 1) {}

  std::span<const uint64_t> words() const { return words_; }

  void Add(uint32_t term) { words_[term / 64] |= uint64_t{1} << term % 64; }

  // Adds the terms of another set, given as its words().
  void Add(std::span<const uint64_t> words) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] |= words[i];
  }

  // Visits the terms in rising order, and leaves the set empty.
  template <class Visit>
  void Drain(const Visit& visit) {
    for (size_t i = 0; i < words_.size(); ++i) {
      for (uint64_t& word = words_[i]; word != 0; word &= word - 1) {
        visit(static_cast<uint32_t>(64 * i + std::countr_zero(word)));
      }
    }
  }

 private:
  std::vector<uint64_t> words_;
};

}  // namespace latent::lda
