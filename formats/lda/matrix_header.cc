#include "formats/lda/matrix_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "formats/fields.h"
#include "formats/file_kind.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr std::string_view kTokenRulesComment = "%latent-tokeniser ";
constexpr std::string_view kChecksumComment = "%latent-words-crc32 ";
constexpr std::string_view kRareWordsComment = "%latent-rare-words ";
constexpr std::string_view kRareEntryComment = "%latent-rare ";
constexpr std::string_view kTokensComment = "%latent-tokens ";
constexpr std::string_view kFlagsComment = "%latent-flags ";
constexpr std::string_view kMinDfComment = "%latent-min-df ";
constexpr std::string_view kWaitingComment = "%latent-waiting ";
constexpr std::string_view kStopWordComment = "%latent-stop-word ";
constexpr std::string_view kPhraseComment = "%latent-phrase ";

std::optional<uint64_t> LoneNumber(std::string_view line) {
  const auto number = ParseNumber<uint64_t>(TakeField(line));
  return TakeField(line).empty() ? number : std::nullopt;
}

WaitingWord ParseWaitingWord(std::string_view fields) {
  const auto key = ParseNumber<uint32_t>(TakeField(fields));
  const auto documents = ParseNumber<uint32_t>(TakeField(fields));
  if (key && documents) return {*key, *documents};
  throw FormatError(fmt::format("damaged: expected '{}KEY DOCUMENTS'", kWaitingComment));
}

void ParseComment(std::string_view line, MatrixHeader& header) {
  line = Trimmed(line);
  if (line.starts_with(kRareEntryComment)) {
    header.rare_entries.append(line) += '\n';
  } else if (line.starts_with(kWaitingComment)) {
    header.waiting.words.push_back(ParseWaitingWord(line.substr(kWaitingComment.size())));
  } else if (line.starts_with(kFlagsComment)) {
    header.flags = line.substr(kFlagsComment.size());
  } else if (line.starts_with(kMinDfComment)) {
    header.waiting.min_df = ParseNumber<uint32_t>(line.substr(kMinDfComment.size())).value_or(0);
  } else if (line.starts_with(kTokensComment)) {
    header.tokens = ParseNumber<uint64_t>(line.substr(kTokensComment.size())).value_or(0);
  } else if (line.starts_with(kTokenRulesComment)) {
    header.token_rules = ParseTokenRules(line.substr(kTokenRulesComment.size()));
  } else if (line.starts_with(kChecksumComment)) {
    header.words_checksum = ParseNumber<uint32_t>(line.substr(kChecksumComment.size()));
  } else if (line.starts_with(kRareWordsComment)) {
    header.rare_words = ParseNumber<uint64_t>(line.substr(kRareWordsComment.size())).value_or(1);
  } else if (line.starts_with(kStopWordComment)) {
    header.stop_words.emplace_back(line.substr(kStopWordComment.size()));
  } else if (line.starts_with(kPhraseComment)) {
    header.phrases.emplace_back(line.substr(kPhraseComment.size()));
  }
}

// LDA-C and SVMlight both give a document a line: a number, and then pairs such as "17:2".
bool IsLineOfPairs(std::string_view line) {
  line = Trimmed(line.substr(0, line.find('#')));
  if (!ParseNumber<double>(TakeField(line)) || line.empty()) return false;
  for (std::string_view pair; !(pair = TakeField(line)).empty();) {
    const size_t colon = pair.rfind(':');
    if (colon == std::string_view::npos || !ParseNumber<double>(pair.substr(colon + 1)))
      return false;
  }
  return true;
}

std::string TakeKeyword(std::string_view& banner, std::initializer_list<std::string_view> known) {
  std::string word = LowerCase(TakeField(banner));
  if (std::find(known.begin(), known.end(), word) != known.end()) return word;
  throw FormatError(fmt::format("the banner has {} where a corpus needs {}",
                                word.empty() ? "nothing" : Quote(word), fmt::join(known, " or ")));
}

MatrixHeader ParseBanner(std::string_view line) {
  if (IsLineOfPairs(line)) {
    throw FormatError(
        "this is LDA-C or SVMlight, not Matrix Market; convert it with gensim's MmCorpus");
  }
  if (!IsBanner(line)) {
    throw FormatError(fmt::format(
        "not a Matrix Market file: it opens with {}, not {}; lda-corpus makes one from text",
        Quote(line), kMatrixMarket.magic));
  }
  TakeField(line);
  TakeKeyword(line, {"matrix"});
  MatrixHeader header;
  header.is_array = TakeKeyword(line, {"coordinate", "array"}) == "array";
  header.is_pattern =
      TakeKeyword(line, {"real", "double", "integer", "unsigned-integer", "pattern"}) == "pattern";
  header.is_symmetric = TakeKeyword(line, {"general", "symmetric"}) == "symmetric";
  if (header.is_array && header.is_pattern) throw FormatError("an array cannot be a pattern");
  return header;
}

void ParseSizeLine(std::string_view line, MatrixHeader& header) {
  const std::string_view whole = line;
  const auto rows = ParseNumber<uint64_t>(TakeField(line));
  const auto columns = ParseNumber<uint64_t>(TakeField(line));
  const auto entries = ParseNumber<uint64_t>(header.is_array ? "0" : TakeField(line));
  if (!rows || !columns || !entries || !TakeField(line).empty()) {
    throw FormatError(fmt::format("the size line is missing: expected 'ROWS COLUMNS{}', not {}",
                                  header.is_array ? "" : " ENTRIES", Quote(whole)));
  }
  RequireWithinLimit(std::max(*rows, *columns), "rows or columns", kMaxDocuments);
  if (header.is_symmetric && *rows != *columns) {
    throw FormatError("a symmetric matrix must be square");
  }
  header.rows = *rows;
  header.columns = *columns;
  const uint64_t cells = header.is_symmetric ? *rows * (*rows + 1) / 2 : *rows * *columns;
  header.entries = header.is_array ? cells : *entries;
}

// gensim leaves 50 spaces on the second line, and fills them in last.
bool IsUnfilledSizeLine(std::string_view line) { return line == std::string(50, ' '); }

}  // namespace

void AppendRareEntry(const RareEntry& entry, std::string& lines) {
  lines.append(kRareEntryComment).append(fmt::format_int(entry.row + 1).c_str()) += ' ';
  lines.append(fmt::format_int(entry.count).c_str()).append(" ").append(entry.word) += '\n';
}

RareEntry TakeRareEntry(std::string_view& lines) {
  std::string_view line = TakeLine(lines).substr(kRareEntryComment.size());
  const uint32_t row = ParseNumber<uint32_t>(TakeField(line)).value_or(0);
  const uint32_t count = ParseNumber<uint32_t>(TakeField(line)).value_or(0);
  if (row == 0 || count == 0 || count > kMaxWeight || line.size() < 2 || !IsUtf8(line)) {
    throw FormatError(fmt::format("damaged: expected '{}ROW COUNT WORD'", kRareEntryComment));
  }
  return {row - 1, count, line.substr(1)};
}

bool IsBlankOrComment(std::string_view line) {
  const std::string_view field = TakeField(line);
  return field.empty() || field.starts_with('%');
}

bool IsBanner(std::string_view line) {
  if (!Trimmed(line).starts_with('%')) return false;
  const std::string word = LowerCase(TakeField(line));
  return word == "%%matrixmarket" || word == "%matrixmarket";
}

std::optional<bool> OpensLikeAMatrix(std::string_view lines) {
  for (int sizes = 0; !lines.empty();) {
    std::string_view line = TakeLine(lines);
    if (Trimmed(line).empty()) continue;
    if (sizes == 3) return LoneNumber(TakeField(line)) && LoneNumber(TakeField(line));
    if (!LoneNumber(line)) return sizes == 0 && (IsBanner(line) || IsLineOfPairs(line));
    ++sizes;
  }
  return std::nullopt;
}

bool MatrixHeaderParser::Feed(std::string_view& text) try {
  while (!has_size_ && !text.empty()) {
    const std::string_view line = TakeLine(text);
    if (++lines_ == 2 && IsUnfilledSizeLine(line)) {
      throw FormatError("unfinished: the size line is blank, so its writer was interrupted");
    }
    if (Trimmed(line).empty()) continue;
    if (!has_banner_ && (!uci_sizes_.empty() || LoneNumber(line))) {
      FeedUciSize(line);
    } else if (!has_banner_) {
      header_ = ParseBanner(line);
      has_banner_ = true;
    } else if (IsBlankOrComment(line)) {
      ParseComment(line, header_);
    } else {
      ParseSizeLine(line, header_);
      has_size_ = true;
    }
  }
  return has_size_;
} catch (const FormatError& error) {
  throw FormatError(error.what(), lines_);
}

void MatrixHeaderParser::FeedUciSize(std::string_view line) {
  const auto size = LoneNumber(line);
  if (!size) {
    throw FormatError(fmt::format(
        "not a Matrix Market file, and as UCI bag of words it needs a lone number, not {}",
        Quote(line)));
  }
  uci_sizes_.push_back(*size);
  has_size_ = uci_sizes_.size() == 3;
  if (has_size_) ParseSizeLine(fmt::format("{}", fmt::join(uci_sizes_, " ")), header_);
}

const MatrixHeader& MatrixHeaderParser::Finish() const {
  if (!has_banner_ && uci_sizes_.empty()) throw FormatError("empty, not a Matrix Market file");
  if (!has_size_) throw FormatError("truncated: the file ends before its size line");
  return header_;
}

std::string FormatCoordinateHeader(const MatrixHeader& header) {
  std::string text = fmt::format("{} matrix coordinate real general\n", kMatrixMarket.magic);
  if (header.token_rules)
    text += fmt::format("{}{}\n", kTokenRulesComment, FormatTokenRules(*header.token_rules));
  if (header.words_checksum)
    text += fmt::format("{}{}\n", kChecksumComment, *header.words_checksum);
  if (header.rare_words > 0) text += fmt::format("{}{}\n", kRareWordsComment, header.rare_words);
  for (const std::string& word : header.stop_words) {
    text += fmt::format("{}{}\n", kStopWordComment, word);
  }
  for (const std::string& phrase : header.phrases)
    text += fmt::format("{}{}\n", kPhraseComment, phrase);
  if (!header.flags.empty()) text += fmt::format("{}{}\n", kFlagsComment, header.flags);
  if (header.waiting.min_df > 0)
    text += fmt::format("{}{}\n", kMinDfComment, header.waiting.min_df);
  for (const auto [key, documents] : header.waiting.words)
    text += fmt::format("{}{} {}\n", kWaitingComment, key, documents);
  if (header.tokens > 0)
    text += fmt::format("{}{}\n{}", kTokensComment, header.tokens, header.rare_entries);
  return text + fmt::format("{} {} {}\n", header.rows, header.columns, header.entries);
}

std::string FormatArrayHeader(uint32_t rows, uint32_t columns,
                              std::optional<uint32_t> words_checksum) {
  const std::string comment =
      words_checksum ? fmt::format("{}{}\n", kChecksumComment, *words_checksum) : "";
  return fmt::format("{} matrix array real general\n{}{} {}\n", kMatrixMarket.magic, comment, rows,
                     columns);
}

}  // namespace latent::formats
