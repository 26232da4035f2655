#include "lib/lda/evaluate/windows.h"

#include <algorithm>
#include <utility>

namespace latent::lda {
namespace {

// Makes a set for each of the terms. Returns those by term, with null for the others.
std::vector<WindowSet*> AddSets(const std::vector<std::vector<uint32_t>>& top_terms,
                                Windows& windows) {
  std::vector<WindowSet*> sets;
  for (const std::vector<uint32_t>& terms : top_terms) {
    for (const uint32_t term : terms) {
      sets.resize(std::max<size_t>(sets.size(), term + 1));
      sets[term] = &windows.of_terms[term];
    }
  }
  return sets;
}

}  // namespace

void WindowSet::Add(uint64_t begin, uint64_t end) {
  if (runs_.empty() || begin > runs_.back().end) runs_.push_back({begin, begin});
  size_ += end - runs_.back().end;
  runs_.back().end = end;
}

uint64_t WindowSet::CountShared(const WindowSet& other) const {
  uint64_t shared = 0;
  for (size_t i = 0, j = 0; i < runs_.size() && j < other.runs_.size();) {
    const Run a = runs_[i];
    const Run b = other.runs_[j];
    const uint64_t end = std::min(a.end, b.end);
    shared += end - std::min(end, std::max(a.begin, b.begin));
    i += a.end == end ? 1 : 0;
    j += b.end == end ? 1 : 0;
  }
  return shared;
}

Windows WholeDocuments(const std::vector<std::vector<uint32_t>>& top_terms,
                       const TermSequences& documents) {
  Windows windows;
  const std::vector<WindowSet*> sets = AddSets(top_terms, windows);
  std::vector<uint32_t> terms;
  for (size_t document = 0; document < documents.documents(); ++document) {
    documents.Read(document, terms);
    for (const uint32_t term : terms) {
      if (term < sets.size() && sets[term] != nullptr)
        sets[term]->Add(windows.count, windows.count + 1);
    }
    windows.count += terms.empty() ? 0 : 1;
  }
  return windows;
}

Windows SlidingWindows(const std::vector<std::vector<uint32_t>>& top_terms,
                       const TermSequences& documents, uint64_t width) {
  Windows windows;
  const std::vector<WindowSet*> sets = AddSets(top_terms, windows);
  // For each term that is in the window: the first window since which it has been.
  constexpr uint64_t kGone = UINT64_MAX;
  std::vector<uint64_t> since(sets.size(), kGone);
  const auto enter = [&](uint32_t term, uint64_t window) {
    if (term < sets.size() && sets[term] != nullptr) since[term] = std::min(since[term], window);
  };
  const auto leave = [&](uint32_t term, uint64_t window) {
    if (term < sets.size() && since[term] != kGone)
      sets[term]->Add(std::exchange(since[term], kGone), window);
  };
  std::vector<uint32_t> terms;
  for (size_t document = 0; document < documents.documents(); ++document) {
    documents.Read(document, terms);
    const size_t size =
        documents.is_ordered() ? std::min<size_t>(width, terms.size()) : terms.size();
    for (size_t i = 0; i < size; ++i) enter(terms[i], windows.count);
    ++windows.count;
    for (size_t i = size; i < terms.size(); ++i, ++windows.count) {
      leave(terms[i - size], windows.count);
      enter(terms[i], windows.count);
    }
    for (size_t i = terms.size() - size; i < terms.size(); ++i) leave(terms[i], windows.count);
  }
  return windows;
}

}  // namespace latent::lda
