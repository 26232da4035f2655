// The small text formats: dictionaries, thresholds, word vectors, tagged text and token rules, and
// what is done to single words.
#include <algorithm>
#include <vector>

#include "formats/fasttext/thresholds.h"
#include "formats/fields.h"
#include "formats/hmm/sequences/fasta.h"
#include "formats/hmm/sequences/tagged_text.h"
#include "formats/hmm/word_class.h"
#include "formats/json_record.h"
#include "formats/lda/stop_file.h"
#include "formats/lda/token_rules.h"
#include "formats/lda/word_ids.h"
#include "formats/lda/word_splitter.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "formats/utf8_check.h"
#include "lib/data/doubts.h"
#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/files/word_vectors.h"
#include "lib/hmm/files/tag_counts.h"
#include "lib/lda/stop_list.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

void ReadLists(std::string_view text) {
  Accepts([&] {
    const std::vector<formats::WordId> words = formats::ParseDictionary(text, 3).entries;
    Expect(std::ranges::adjacent_find(words, std::greater_equal(), &formats::WordId::id) ==
           words.end());
  });
  Accepts([&] {
    for (const formats::LabelThreshold& entry : formats::ParseThresholds(text)) {
      Expect(entry.value >= 0 && entry.value <= 1);
    }
  });
  if (const auto rules = Outcome([&] { return formats::ParseTokenRules(text); })) {
    Expect(formats::ParseTokenRules(formats::FormatTokenRules(*rules)) == *rules);
  }

  const MemoryFile file(text);
  Accepts([&] {
    const fasttext::WordVectors vectors = fasttext::ReadWordVectors(file.path(), 2);
    Expect(vectors.values.size() == 2 * vectors.words.size());
  });
  data::Observer quiet;
  Accepts([&] { hmm::CountTags({file.path()}, quiet); });
  Accepts([&] { lda::StopList(formats::ParseStopFile(text, false), {}); });
}

void ReadWords(std::string_view text) {
  Dice dice(text);
  const auto toss = [&] { return dice.Roll(2) == 1; };
  formats::WordSplitter tokeniser({.splitting = static_cast<formats::Splitting>(dice.Roll(3) - 1),
                                   .keep_case = toss(),
                                   .keep_digits = toss()});
  for (std::string_view rest = text, word; !(word = tokeniser.TakeWord(rest)).empty();) {
    Expect(formats::IsUtf8(word) && word.find_first_of("\t\n") == word.npos);
  }
  std::string cleaned;
  fasttext::AppendCleaned(cleaned, text, {toss(), toss(), toss()});
  Expect(formats::IsUtf8(cleaned) || !formats::IsUtf8(text));
  for (const std::string& name : formats::WordClasses(text)) Expect(formats::IsWordClass(name));

  std::string field;
  formats::AppendTsvField(field, text);
  Expect(field.find_first_of("\t\n\r") == field.npos && formats::ParseTsvField(field) == text);
  const std::string quoted = formats::Quote(text);
  Expect(formats::IsUtf8(quoted) && quoted.find('\n') == quoted.npos);
}

// The first looks that tell one format from another, and the cells of tables.
void ReadTables(std::string_view text) {
  formats::OpensLikeJson(text);
  formats::OpensLikeConllU(text);
  formats::FindFastaMistake(text);
  Expect(formats::FindTextFault(text) || formats::IsUtf8(text));

  const char separator = ",;\t"[Dice(text).Roll(3) - 1];
  std::vector<std::string> cells;
  for (std::string_view row = text; !row.empty() && cells.size() < 20;) {
    std::string cell = formats::Unquoted(formats::TakeCell(row, separator));
    if (!cell.empty()) cells.push_back(std::move(cell));
  }
  if (cells.empty()) return;
  data::DoubtLookalikes(cells, "cells");
  data::DoubtSymbols(cells, std::vector<uint64_t>(cells.size(), 1));
  for (std::string& cell : cells) cell.insert(0, "__label__");
  data::DoubtLabels(cells, "__label__");
}

}  // namespace

void WordLists(std::string_view bytes) {
  ReadLists(bytes);
  ReadTables(bytes);
  ReadWords(bytes);
}

}  // namespace latent::fuzz
