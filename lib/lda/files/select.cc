#include "lib/lda/files/select.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "lib/lda/files/table_row.h"
#include "lib/lda/train/trainer.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

struct SelectionCorpus {
  NamedCorpus named;
  TermSequences sequences;
};

SelectionCorpus FromMatrix(const TrainFiles& files, std::optional<data::LineReader> peeked,
                           const SelectionOptions& options, data::Context& context) {
  SelectionCorpus read{ReadMatrices(files, std::move(peeked), {.topics = options.topics.back()},
                                    nullptr, context, parallel::Alone()),
                       TermSequences(context.temp_dir)};
  read.named.corpus.ForEach(
      [&](const Document& document) { read.sequences.AppendBag(document.terms); });
  return read;
}

SelectionCorpus FromText(data::RecordReader& reader, const TextInputs& inputs,
                         data::Context& context) {
  io::BlockSpool spool(context.temp_dir);
  SelectionCorpus read{
      CountText(
          reader, inputs, nullptr, [](std::string_view /*ids*/) {}, context, &spool)
          .Partition(),
      TermSequences(context.temp_dir)};
  const formats::MatrixHeader& header = read.named.header;
  const formats::TopicModel rules{.words = read.named.words,
                                  .token_rules = header.token_rules,
                                  .stop_words = header.stop_words,
                                  .phrases = header.phrases};
  const Lexicon lexicon(rules);
  const TextBlocks texts = BlocksOf(spool);
  struct Job {
    size_t block = 0;
    std::vector<std::vector<uint32_t>> sequences;
  };
  size_t next = 0;
  const auto take = [&](Job& job) { return (job.block = next++) < texts.count; };
  const auto find = [&](Job& job, int /*worker*/) {
    job.sequences.clear();
    Tokenizer tokenizer(lexicon);
    texts.for_each(job.block, [&](std::string_view text) {
      const std::span<const uint32_t> terms = tokenizer.FindTerms(text);
      job.sequences.emplace_back(terms.begin(), terms.end());
    });
  };
  const auto append = [&](Job& job) {
    for (const std::vector<uint32_t>& terms : job.sequences) read.sequences.Append(terms);
  };
  parallel::RunPipeline<Job>(context.pool(), {.read = take, .work = find, .write = append});
  return read;
}

SelectionCorpus Read(const TrainFiles& files, const SelectionOptions& options,
                     data::Context& context) {
  OpenedCorpus opened = OpenCorpus(files, context);
  return opened.text ? FromText(*opened.text, files.corpus, context)
                     : FromMatrix(files, std::move(opened.peeked), options, context);
}

}  // namespace

Selection Select(const TrainFiles& files, const SelectionOptions& options, data::Context& context) {
  TrainOptions training = options.training;
  for (const uint32_t topics : options.topics) {
    training.topics = topics;
    Checked(training, nullptr);
  }
  SelectionCorpus corpus = Read(files, options, context);
  Selection selection{CompareTopicCounts(corpus.named, corpus.sequences, options, context)};
  training.topics = Preferred(selection.candidates).topics;
  if (options.topics.size() > 1 && training.topics == options.topics.back()) {
    context.observer().Warn(
        fmt::format("{} topics are preferred, and no higher number was tried", training.topics));
  }
  selection.model = Training(std::move(corpus.named), training, context).Run();
  return selection;
}

std::string SelectionTable(std::span<const Candidate> candidates, data::FileFormat format) {
  std::string table = TableRow(
      format, {"topics", "perplexity", "c_v", "npmi", "diversity", "stability", "preferred"});
  for (const Candidate& each : candidates) {
    table += TableRow(format,
                      {std::to_string(each.topics), fmt::format("{:.1f}", each.perplexity),
                       ScoreCell(each.c_v), ScoreCell(each.npmi), ScoreCell(each.diversity),
                       ScoreCell(each.stability), &each == &Preferred(candidates) ? "yes" : "no"});
  }
  return table;
}

}  // namespace latent::lda
