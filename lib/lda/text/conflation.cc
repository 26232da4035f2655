#include "lib/lda/text/conflation.h"

#include <map>
#include <string>
#include <vector>

#include "lib/lda/text/stemmer.h"
#include "lib/lda/text/stop_words.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

std::vector<uint64_t> TokensOfEach(const WordCounts& forms) {
  std::vector<uint64_t> tokens(forms.words.limit());
  std::vector<WordCount> counts;
  for (size_t block = 0; block < forms.spool.blocks(); ++block) {
    forms.ReadBlock(block, counts);
    for (const WordCount& entry : counts) tokens[entry.word] += entry.count;
  }
  return tokens;
}

// The stop words that are not in the language's own list, by their stems.
std::map<std::string, std::string, std::less<>> StoppedStems(const Lexicon& lexicon) {
  const StopList built_in(StopWordsOf(lexicon.rules().language), lexicon.rules());
  Stemmer stemmer(lexicon.rules().language);
  std::map<std::string, std::string, std::less<>> words;
  for (const std::string& entry : lexicon.stop_list().entries()) {
    if (!built_in.entries().contains(entry)) words.emplace(stemmer.Stem(entry), entry);
  }
  return words;
}

struct Stems {
  std::vector<uint32_t> of_form;  // kAbsent for one that stays as it is.
  std::vector<std::string> spellings;
};

Stems FindStems(const WordCounts& forms, const Lexicon& lexicon, data::Context& context) {
  Stems found{std::vector<uint32_t>(forms.words.limit(), kAbsent)};
  const WordTable& words = forms.words;
  std::vector<std::string> stems(words.limit());
  context.pool().For(WordTable::kShards, [&](size_t shard, int /*worker*/) {
    Tokenizer tokenizer(lexicon);
    Stemmer stemmer(lexicon.rules().language);
    words.ForEachInShard(shard, [&](uint32_t form) {
      if (!lexicon.index().Has(words[form]) && tokenizer.IsContentWord(words[form]))
        stems[form] = stemmer.Stem(words[form]);
    });
  });

  const std::vector<uint64_t> tokens = TokensOfEach(forms);
  formats::StringTable distinct;
  std::vector<uint32_t> commonest;
  for (uint32_t form = 0; form < stems.size(); ++form) {
    if (stems[form].empty()) continue;
    found.of_form[form] = distinct.Add(stems[form]);
    commonest.resize(distinct.size(), form);
    uint32_t& best = commonest[found.of_form[form]];
    if (tokens[form] != tokens[best] ? tokens[form] > tokens[best] : words[form] < words[best])
      best = form;
  }
  const auto stopped = StoppedStems(lexicon);
  for (uint32_t stem = 0; stem < distinct.size(); ++stem) {
    const std::string_view known = lexicon.WordOfStem(distinct[stem]);
    const auto stop_word = stopped.find(distinct[stem]);
    found.spellings.emplace_back(!known.empty()               ? known
                                 : stop_word != stopped.end() ? stop_word->second
                                                              : words[commonest[stem]]);
  }
  return found;
}

}  // namespace

WordCounts Conflate(const WordCounts& forms, const Lexicon& lexicon, data::Context& context) {
  const Stems found = FindStems(forms, lexicon, context);
  struct Job {
    size_t block = 0;
    std::vector<WordCount> counts;
    WordBlock words;
  };
  WordCounts stemmed(context.temp_dir);
  size_t next = 0;
  const auto read = [&](Job& job) { return (job.block = next++) < forms.spool.blocks(); };
  const auto count = [&](Job& job, int /*worker*/) {
    const std::vector<uint32_t>& before = forms.documents_before;
    const uint32_t first = before[job.block];
    job.words.Clear();
    job.words.documents =
        (job.block + 1 < before.size() ? before[job.block + 1] : forms.documents) - first;
    forms.ReadBlock(job.block, job.counts);
    for (const auto [document, form, tokens] : job.counts) {
      const uint32_t stem = found.of_form[form];
      job.words.AddWord(document - first,
                        stem == kAbsent ? forms.words[form] : found.spellings[stem], tokens);
    }
    stemmed.words.Add(job.words);
  };
  const auto merge = [&](Job& job) { stemmed.Append(job.words); };
  parallel::RunPipeline<Job>(context.pool(), {.read = read, .work = count, .write = merge});
  return stemmed;
}

}  // namespace latent::lda
