// The small text formats: dictionaries, stop words, seed words, names, dates, wikitext, word
// vectors, tagged text and token rules, and what is done to single words.
#include <algorithm>
#include <vector>

#include "formats/hmm/word_class.h"
#include "formats/lda/grouping.h"
#include "formats/lda/seed_file.h"
#include "formats/lda/stop_file.h"
#include "formats/lda/token_rules.h"
#include "formats/lda/topic_names.h"
#include "formats/lda/word_ids.h"
#include "formats/lda/word_splitter.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "formats/utf8_check.h"
#include "formats/wikitext.h"
#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/files/load.h"
#include "lib/hmm/files/training_data.h"
#include "lib/lda/text/tokenizer.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

void ReadLists(std::string_view text) {
  Accepts([&] {
    const std::vector<formats::WordId> words = formats::ParseDictionary(text, 3).entries;
    Expect(std::ranges::adjacent_find(words, std::greater_equal(), &formats::WordId::id) ==
           words.end());
  });
  if (const auto rules = Outcome([&] { return formats::ParseTokenRules(text); })) {
    Expect(formats::ParseTokenRules(formats::FormatTokenRules(*rules)) == *rules);
  }

  const MemoryFile file(text);
  Accepts([&] {
    data::Context own;
    const formats::WordVectors vectors =
        fasttext::LoadPretrainedVectors(file.path(), {.dim = 2}, own);
    Expect(vectors.values.size() == 2 * vectors.words.size());
  });
  data::Context context;
  Accepts([&] { hmm::CountTags({file.path()}, {}, context); });
  Accepts([&] { lda::StopList(formats::ParseStopFile(text, false), {}); });
  Accepts([&] { formats::ParseSeedFile(text); });
  Accepts([&] { formats::ParseNameFile(text); });
  Accepts([&] { formats::GroupOf(text, {formats::Grouping::Kind::kMonth}); });
  Accepts([&] { formats::GroupOf(text, {formats::Grouping::Kind::kWidth, 10}); });
  std::string prose;
  formats::AssignProse(prose, text);
  Expect(formats::IsUtf8(prose) || !formats::IsUtf8(text));
}

void ReadWords(std::string_view text) {
  Dice dice(text);
  const auto toss = [&] { return dice.Roll(2) == 1; };
  formats::WordSplitter splitter(
      {.splitting = static_cast<formats::Splitting>(dice.Roll(3) - 1),
       .keep_case = toss(),
       .keep_digits = toss(),
       .language = formats::kLanguages.at(dice.Roll(formats::kLanguages.size()) - 1)});
  for (std::string_view rest = text, word; !(word = splitter.TakeWord(rest)).empty();) {
    Expect(formats::IsUtf8(word) && word.find_first_of("\t\n") == word.npos);
  }
  const formats::TopicModel foreign{.words = {"u.s.", "Straße", "new_york", "c++"},
                                    .stop_words = {std::string(text.substr(0, 20))}};
  const lda::Lexicon lexicon(foreign, toss());
  Expect(lda::Tokenizer(lexicon).CountTerms(text).size() <= foreign.words.size());
  formats::IsUnsegmented(text);
  for (std::string_view rest = text; !rest.empty();)
    Expect(formats::IsUtf8(formats::TakeUnspacedRun(rest)));
  Expect(formats::FindTextFault(text) || formats::IsUtf8(text));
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

}  // namespace

void WordLists(std::string_view bytes) {
  ReadLists(bytes);
  ReadWords(bytes);
}

}  // namespace latent::fuzz
