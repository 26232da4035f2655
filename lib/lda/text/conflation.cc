#include "lib/lda/text/conflation.h"

#include <algorithm>
#include <utility>

#include "lib/lda/text/stemmer.h"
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

}  // namespace

Conflation::Conflation(WordCounts forms, const Lexicon& lexicon, data::Context& context)
    : forms_(std::move(forms)), stem_of_(forms_.words.limit(), kAbsent) {
  const WordTable& words = forms_.words;
  std::vector<std::string> stems(words.limit());
  context.pool().For(WordTable::kShards, [&](size_t shard, int /*worker*/) {
    Tokenizer tokenizer(lexicon);
    Stemmer stemmer(lexicon.rules().language);
    words.ForEachInShard(shard, [&](uint32_t form) {
      if (!lexicon.index().Has(words[form]) && tokenizer.IsContentWord(words[form]))
        stems[form] = stemmer.Stem(words[form]);
    });
  });

  const std::vector<uint64_t> tokens = TokensOfEach(forms_);
  formats::StringTable distinct;
  std::vector<uint32_t> commonest;
  for (uint32_t form = 0; form < stems.size(); ++form) {
    if (stems[form].empty()) continue;
    stem_of_[form] = distinct.Add(stems[form]);
    commonest.resize(distinct.size(), form);
    uint32_t& best = commonest[stem_of_[form]];
    if (tokens[form] != tokens[best] ? tokens[form] > tokens[best] : words[form] < words[best])
      best = form;
  }
  for (uint32_t stem = 0; stem < distinct.size(); ++stem) {
    const std::string_view known = lexicon.WordOfStem(distinct[stem]);
    spellings_.emplace_back(known.empty() ? words[commonest[stem]] : known);
  }
}

WordCounts Conflation::Recount(data::Context& context) const {
  struct Job {
    size_t block = 0;
    std::vector<WordCount> counts;
    WordBlock words;
  };
  WordCounts stemmed(context.temp_dir);
  size_t next = 0;
  const auto read = [&](Job& job) { return (job.block = next++) < forms_.spool.blocks(); };
  const auto count = [&](Job& job, int /*worker*/) {
    const std::vector<uint32_t>& before = forms_.documents_before;
    const uint32_t first = before[job.block];
    job.words.Clear();
    job.words.documents =
        (job.block + 1 < before.size() ? before[job.block + 1] : forms_.documents) - first;
    forms_.ReadBlock(job.block, job.counts);
    for (const auto [document, form, tokens] : job.counts) {
      const uint32_t stem = stem_of_[form];
      job.words.AddWord(document - first, stem == kAbsent ? forms_.words[form] : spellings_[stem],
                        tokens);
    }
    stemmed.words.Add(job.words);
  };
  const auto merge = [&](Job& job) { stemmed.Append(job.words); };
  parallel::RunPipeline<Job>(context.pool(), {.read = read, .work = count, .write = merge});
  return stemmed;
}

std::vector<std::string> Conflation::OtherFormsOf(std::span<const std::string> words) const {
  std::vector<std::string> others;
  for (uint32_t form = 0; form < stem_of_.size(); ++form) {
    if (stem_of_[form] == kAbsent) continue;
    const std::string& spelling = spellings_[stem_of_[form]];
    if (spelling != forms_.words[form] && std::ranges::binary_search(words, spelling))
      others.emplace_back(forms_.words[form]);
  }
  std::ranges::sort(others);
  return others;
}

}  // namespace latent::lda
