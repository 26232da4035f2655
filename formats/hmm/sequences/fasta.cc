#include "formats/hmm/sequences/fasta.h"

#include <algorithm>
#include <cctype>

#include "formats/text.h"

namespace latent::formats {

bool LooksLikeFasta(std::string_view head) {
  return FastaScanner().Seek(head) == FastaScanner::Front::kHeader;
}

std::optional<std::string_view> FindFastaMistake(std::string_view head) {
  constexpr int kLinesSearched = 8;
  constexpr size_t kLongerThanAWord = 20;
  const auto is_residues = [](std::string_view line) {
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    return line.size() >= kLongerThanAWord && std::ranges::all_of(line, is_letter);
  };
  for (int searched = 0; searched < kLinesSearched; ++searched) {
    const std::string_view header = TakeLine(head);
    std::string_view rest = head;
    if (!is_residues(Trimmed(TakeLine(rest)))) continue;
    if (header.starts_with('>')) return "this looks like FASTA below a title; remove the title";
    if (header.starts_with('@') && rest.starts_with('+'))
      return "this is FASTQ; convert it to FASTA";
  }
  return std::nullopt;
}

FastaScanner::Front FastaScanner::Seek(std::string_view& text) {
  for (;; text.remove_prefix(1)) {
    if (skips_line_) text.remove_prefix(std::min(text.find('\n'), text.size()));
    if (text.empty()) return Front::kNeedMore;
    if (text.front() == '>') return Front::kHeader;
    skips_line_ = text.front() == ';';
    if (!skips_line_ && !IsWhitespace(text.front())) return Front::kResidue;
  }
}

std::optional<std::string_view> FastaScanner::TakeName(std::string_view& text) {
  const size_t start = text.find_first_not_of(" \t", 1);
  const size_t end = text.find_first_of(kWhitespace, start);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view name = text.substr(start, end - start);
  text.remove_prefix(end);
  skips_line_ = true;
  return name;
}

}  // namespace latent::formats
