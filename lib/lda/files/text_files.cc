#include "lib/lda/files/text_files.h"

#include <fmt/format.h>

#include <filesystem>

#include "formats/lda/stop_file.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "formats/tsv.h"
#include "lib/data/file_format.h"
#include "lib/data/open.h"
#include "lib/lda/files/matrix_reader.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

std::vector<std::string> ReadStopWords(const std::string& source, io::Context& context) {
  if (source == "english") return {kEnglishStopWords};
  if (source == "builtin") return {kBuiltInStopWords};
  if (source == "none") return {kNoStopWords};
  if (source.find_first_of("./-") == source.npos && !std::filesystem::exists(source)) {
    throw formats::Classify(formats::Failure::kMissingFile,
                            formats::JobError(fmt::format("{}: cannot open: there is no such file",
                                                          io::DisplayName(source)),
                                              "--language chooses a built-in list"));
  }
  const std::string text = data::OpenText(source, context).ReadAll(formats::kMaxTextFileBytes);
  const auto format = data::FormatOfName(source);
  const bool is_table = format == data::FileFormat::kCsv || format == data::FileFormat::kTsv;
  return data::InFile(io::DisplayName(source),
                      [&] { return formats::ParseStopFile(text, is_table); });
}

// With a `spool`, the texts go there and are not yet counted.
void AddRecords(data::RecordReader& reader, TextCorpus& corpus, const formats::ByteSink& ids,
                io::BlockSpool* spool, data::Context& context) {
  struct Job {
    data::RecordBlock records;
    WordBlock words;
    std::string texts;
    std::string ids;
    data::ErrorCounter skipped;
  };
  const auto count = [&](Job& job, int /*worker*/) {
    RequireProse(job.records, reader.inputs());
    job.ids.clear();
    job.texts.clear();
    job.words.Clear();
    Tokenizer tokenizer(corpus.lexicon());
    job.skipped = reader.MakeParser().Parse(job.records, [&](const data::Record& record) {
      if (spool == nullptr) {
        job.words.AddText(record.text, tokenizer);
      } else {
        corpus.lexicon().RequireSplittable(record.text);
        PackText(record.text, job.texts);
      }
      formats::AppendTsvField(
          job.ids, record.id.type == data::Field::Type::kString ? record.id.text : record.id.raw);
      job.ids += '\n';
    });
    corpus.counts().words.Add(job.words);
  };
  data::ErrorCounter skipped;
  uint64_t documents = 0;
  const auto merge = [&](Job& job) {
    if (spool == nullptr) {
      corpus.counts().Append(job.words);
    } else {
      spool->StartBlock();
      spool->Append(job.texts);
    }
    ids(job.ids);
    skipped.Merge(job.skipped);
    context.totals.Add(job.skipped.counts());
    context.observer().Advance({.phase = spool == nullptr ? "counting" : "reading",
                                .done = documents += formats::CountLineFeeds(job.ids),
                                .unit = "documents",
                                .fraction = job.records.lines.fraction});
  };
  const auto read = [&](Job& job) { return reader.Next(job.records); };
  parallel::RunPipeline<Job>(context.pool(), {.read = read, .work = count, .write = merge});
  skipped.Conclude(reader.inputs().errors, context.observer());
}

}  // namespace

CorpusOptions WithStopWords(const TextInputs& inputs, io::Context& context) {
  CorpusOptions options = inputs.options;
  for (const std::string& source : inputs.stop_words) {
    for (const std::string& entry : ReadStopWords(source, context))
      options.stop_words.push_back(entry);
  }
  return inputs.like != nullptr ? LikeThoseOf(*inputs.like, std::move(options)) : options;
}

TextCorpus CountText(data::RecordReader& reader, const TextInputs& inputs,
                     const formats::TopicModel* base, const formats::ByteSink& ids,
                     data::Context& context, io::BlockSpool* spool) {
  const CorpusOptions options = WithStopWords(inputs, context);
  TextCorpus corpus = data::InFile(io::DisplayName(inputs.records.paths.front()),
                                   [&] { return TextCorpus(options, base, context); });
  io::BlockSpool own(context.temp_dir);
  if (spool == nullptr && options.phrases) spool = &own;
  AddRecords(reader, corpus, ids, spool, context);
  if (spool != nullptr) corpus.AddTexts(BlocksOf(*spool));
  const DroppedWords dropped = corpus.ChooseTerms();
  const std::string totals = fmt::format(
      "of {} words in {} documents, {} are below --min-df {}, {} above --max-df {}, {} in "
      "--stop-words, {} below --min-length and {} past --max-terms",
      corpus.counts().words.size(), corpus.counts().documents, dropped.rare, dropped.min_df,
      dropped.common, dropped.max_df, dropped.stopped, dropped.too_short, dropped.surplus);
  if (corpus.words().empty()) {
    throw formats::JobError("no terms are left",
                            formats::Restatement{"no terms are left: " + totals +
                                                 "; lower --min-df, or update a model"});
  }
  context.observer().Note(totals);
  return corpus;
}

}  // namespace latent::lda
