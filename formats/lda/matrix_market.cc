#include "formats/lda/matrix_market.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <optional>
#include <utility>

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

bool IsBlankOrComment(std::string_view line) {
  const std::string_view field = TakeField(line);
  return field.empty() || field.starts_with('%');
}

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

uint32_t ParseIndex(std::string_view field, std::string_view axis, uint32_t size) {
  const auto index = ParseNumber<uint64_t>(field);
  if (!index) throw FormatError(fmt::format("expected a {} number, not {}", axis, Quote(field)));
  if (*index == 0) throw FormatError(fmt::format("{} 0: Matrix Market indices are 1-based", axis));
  if (*index > size) {
    throw FormatError(
        fmt::format("{} {} is out of range: the size line declares {}", axis, *index, size));
  }
  return *index - 1;
}

float ParseWeight(std::string_view field) {
  const double weight = ParseNumber<double>(field).value_or(NAN);
  if (weight >= 0 && weight <= kMaxWeight) {
    return weight < std::numeric_limits<float>::min() ? 0 : static_cast<float>(weight);
  }
  std::string cause = "is not a number";
  if (field.find(',') != std::string_view::npos) cause += "; write decimals with a point";
  if (weight < 0) cause = "is negative";
  if (weight > kMaxWeight) cause = fmt::format("is above the limit of {:g}", kMaxWeight);
  throw FormatError(fmt::format("the weight {} {}", Quote(field), cause));
}

MatrixEntry ParseEntry(std::string_view line, const MatrixHeader& header) {
  const std::string_view whole = line;
  const std::string_view row = header.is_array ? "1" : TakeField(line);
  const std::string_view column = header.is_array ? "1" : TakeField(line);
  const std::string_view weight = header.is_pattern ? "1" : TakeField(line);
  if (column.empty() || weight.empty() || !TakeField(line).empty()) {
    const char* layout = header.is_pattern ? "ROW COLUMN" : "ROW COLUMN WEIGHT";
    throw FormatError(
        fmt::format("expected '{}', not {}", header.is_array ? "WEIGHT" : layout, Quote(whole)));
  }
  const MatrixEntry entry{ParseIndex(row, "row", header.rows),
                          ParseIndex(column, "column", header.columns), ParseWeight(weight)};
  if (header.is_symmetric && entry.column > entry.row) {
    throw FormatError("an entry above the diagonal: a symmetric file lists the lower triangle");
  }
  return entry;
}

// Takes one to eight digits, and the `end` after them, without a branch on their number. Nine bytes
// must be readable. Returns 0 for anything else.
uint32_t TakeDigits(const char*& text, char end) {
  constexpr uint64_t kBytes = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  word ^= '0' * kBytes;
  const int digits = std::countr_zero(((word + 0x76 * kBytes) | word) & 0x80 * kBytes) / 8;
  if (digits == 0 || text[digits] != end) return 0;
  text += digits + 1;
  word <<= 64 - 8 * digits;
  word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
  word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
  return word * 10000 + (word >> 32);
}

// Nearly every line of a corpus is three short whole numbers with single spaces between them, and
// has the row of the line before. Takes such lines while they are valid, and leaves anything else,
// and the last few, to ParseEntry.
void TakePlainEntries(std::string_view& text, const MatrixHeader& header,
                      std::vector<MatrixEntry>& entries) {
  constexpr ptrdiff_t kLongestLine = 27;
  const char* const end = text.data() + text.size();
  const char* line = text.data();
  uint32_t row = 0;
  uint64_t spelling = 1;  // Of that row and its space, in the bytes of `mask`.
  uint64_t mask = 0;
  size_t width = 0;
  for (const char* at = line; end - line >= kLongestLine; line = at) {
    uint64_t head = 0;
    std::memcpy(&head, at, sizeof head);
    if ((head & mask) == spelling) {
      at += width;
    } else {
      row = TakeDigits(at, ' ') - 1;
      if (row >= header.rows) break;
      width = at - line;
      mask = width > sizeof head ? 0 : ~uint64_t{0} >> (64 - 8 * width);
      spelling = mask == 0 ? 1 : head & mask;
    }
    const uint32_t column = TakeDigits(at, ' ') - 1;
    const bool is_digit = at[1] == '\n' && at[0] >= '1' && at[0] <= '9';
    const uint32_t weight = is_digit ? *std::exchange(at, at + 2) - '0' : TakeDigits(at, '\n');
    if (column >= header.columns || weight == 0) break;
    entries.push_back({row, column, static_cast<float>(weight)});
  }
  text = {line, end};
}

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

void ParseMatrixEntries(std::string_view text, const MatrixHeader& header,
                        std::vector<MatrixEntry>& entries) {
  entries.clear();
  const bool may_be_plain = !header.is_array && !header.is_pattern && !header.is_symmetric;
  uint64_t other_lines = 0;  // Those that are blank or comments.
  try {
    while (!text.empty()) {
      if (may_be_plain) TakePlainEntries(text, header, entries);
      if (text.empty()) break;
      const std::string_view line = TakeLine(text);
      if (IsBlankOrComment(line)) {
        ++other_lines;
      } else {
        entries.push_back(ParseEntry(line, header));
      }
    }
  } catch (const FormatError& error) {
    throw FormatError(error.what(), entries.size() + other_lines + 1);
  }
}

void MatrixAssembler::Count(size_t entries) {
  listed_ += entries;
  if (listed_ > header_.entries) {
    throw FormatError(
        fmt::format("more entries than the {} that the size line declares", header_.entries));
  }
}

void MatrixAssembler::Complete(std::vector<MatrixEntry>& entries) const {
  std::erase_if(entries, [](const MatrixEntry& entry) { return entry.weight == 0; });
  if (!header_.is_symmetric) return;
  for (size_t i = 0, listed = entries.size(); i < listed; ++i) {
    const MatrixEntry entry = entries[i];
    if (entry.row != entry.column) entries.push_back({entry.column, entry.row, entry.weight});
  }
}

void MatrixAssembler::Position(std::span<MatrixEntry> entries) {
  for (MatrixEntry& entry : entries) {
    entry.row = next_row_;
    entry.column = next_column_;
    if (++next_row_ < header_.rows) continue;
    ++next_column_;
    next_row_ = header_.is_symmetric ? next_column_ : 0;
  }
}

void MatrixAssembler::Finish() const {
  if (listed_ == header_.entries) return;
  throw FormatError(fmt::format("truncated: only {} of the {} entries that the size line declares",
                                listed_, header_.entries));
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

void AppendEntry(const MatrixEntry& entry, std::string& text) {
  std::array<char, 64> line;
  char* end = line.data();
  const auto put = [&](uint64_t number, char after) {
    end = std::to_chars(end, end + 20, number).ptr;
    *end++ = after;
  };
  put(entry.row + uint64_t{1}, ' ');
  put(entry.column + uint64_t{1}, ' ');
  const auto whole = static_cast<uint64_t>(entry.weight);
  if (static_cast<float>(whole) == entry.weight) put(whole, '\n');
  text.append(line.data(), end - line.data());
  if (end[-1] == '\n') return;
  AppendGeneral(text, entry.weight, 7);
  text += '\n';
}

std::string FormatArrayHeader(uint32_t rows, uint32_t columns,
                              std::optional<uint32_t> words_checksum) {
  const std::string comment =
      words_checksum ? fmt::format("{}{}\n", kChecksumComment, *words_checksum) : "";
  return fmt::format("{} matrix array real general\n{}{} {}\n", kMatrixMarket.magic, comment, rows,
                     columns);
}

void AppendArrayValues(std::span<const double> values, std::string& text) {
  constexpr int kDecimals = 7;
  std::array<char, 32> digits{};
  for (const double value : values) {
    const auto result = std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                      std::chars_format::scientific, kDecimals);
    text.append(digits.data(), result.ptr);
    text += '\n';
  }
}

}  // namespace latent::formats
