#include "lib/lda/text/segmenter.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "formats/lda/word_splitter.h"
#include "lib/io/module.h"
#include "lib/lda/text/icu/word_breaks.h"

namespace latent::lda {
namespace {

const WordBreaks& Icu() {
  static const WordBreaks& breaks = []() -> const WordBreaks& {
    const auto [address, fault] = io::FindInModule("latent-icu", "latent_word_breaks");
    if (address != nullptr) return *static_cast<const WordBreaks*>(address);
    throw std::runtime_error("text without spaces needs ICU, which cannot be loaded: " + fault);
  }();
  return breaks;
}

// ICU cuts a loanword that its dictionary lacks into short pieces of katakana, which mean nothing.
bool ArePiecesOfOneWord(std::string_view before, std::string_view after) {
  constexpr size_t kBytes = 3;  // Of a katakana.
  const auto is_katakana = [](std::string_view c) { return (c >= "ァ" && c <= "ヺ") || c == "ー"; };
  const size_t shorter = std::min(before.size(), after.size());
  return shorter >= kBytes && shorter <= 3 * kBytes &&
         is_katakana(before.substr(before.size() - kBytes)) && is_katakana(after.substr(0, kBytes));
}

}  // namespace

std::string_view Segmenter::Segment(std::string_view text) {
  spaced_.clear();
  const char* copied = text.data();
  for (std::string_view rest = text, run; !(run = formats::TakeUnspacedRun(rest)).empty();) {
    spaced_.append(copied, run.data()) += ' ';
    AppendWords(run);
    copied = rest.data();
  }
  return spaced_.empty() ? text : spaced_.append(copied, text.end());
}

void Segmenter::AppendWords(std::string_view run) {
  if (!breaker_) breaker_ = {Icu().open(), Icu().close};
  ends_.resize(run.size());
  const int32_t count =
      breaker_ ? Icu().find(breaker_.get(), run.data(), run.size(), ends_.data()) : -1;
  if (count < 0) throw std::runtime_error("ICU failed to find the words of a text");
  std::string_view before;
  for (int32_t i = 0, start = 0; i < count; start = ends_[i++]) {
    const std::string_view word = run.substr(start, ends_[i] - start);
    if (ArePiecesOfOneWord(std::exchange(before, word), word)) spaced_.pop_back();
    spaced_.append(word) += ' ';
  }
}

}  // namespace latent::lda
