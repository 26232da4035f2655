#include "lib/lda/files/write_similar.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/remedy.h"
#include "formats/text.h"
#include "lib/lda/evaluate/neighbours.h"
#include "lib/lda/files/table_row.h"
#include "lib/lda/variational/inference.h"
#include "lib/parallel/pipeline.h"

namespace latent::lda {
namespace {

std::string OpeningOf(std::string_view text) {
  constexpr size_t kMaxBytes = 120;
  text = formats::Trimmed(text);
  size_t end = std::min(text.size(), kMaxBytes);
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;
  std::string opening(text.substr(0, end));
  std::ranges::replace_if(opening, formats::IsWhitespace, ' ');
  return formats::Printable(opening) + (end < text.size() ? "…" : "");
}

// The documents, followed by the texts that are queries.
struct Collection {
  Mixtures mixtures;
  std::vector<std::string> ids;
  std::vector<std::string> openings;  // Only of the documents.
};

size_t FindDocument(const Collection& all, const std::string& id) {
  const auto count = std::ranges::count(all.ids, id);
  if (count == 1) return std::ranges::find(all.ids, id) - all.ids.begin();
  throw formats::JobError(
      count == 0
          ? fmt::format("no document that has a known word has the id {}", formats::Quote(id))
          : fmt::format("{} documents have the id {}", count, formats::Quote(id)),
      "ids are the records' numbers, or what --id-field names");
}

std::vector<std::vector<TermWeight>> TermsOfQueries(const formats::TopicModel& model,
                                                    bool tokenized,
                                                    const std::vector<std::string>& texts) {
  if (texts.empty()) return {};
  const Lexicon lexicon(model, tokenized);
  lexicon.RequireReachable();
  std::vector<std::vector<TermWeight>> bags;
  for (const std::string& text : texts) {
    if (!formats::IsUtf8(text)) throw formats::OptionError("the text is not UTF-8");
    if (bags.emplace_back(Tokenizer(lexicon).CountTerms(text)).empty())
      throw formats::JobError(fmt::format("the model knows no word of {}", formats::Quote(text)));
  }
  return bags;
}

}  // namespace

void WriteSimilar(const formats::TopicModel& model, const BagInputs& inputs,
                  const SimilarOptions& options, const formats::ByteSink& sink,
                  data::Context& context) {
  const auto bags = TermsOfQueries(model, inputs.tokenized, options.texts);
  Collection all{Mixtures(model.topics)};
  BagReader(inputs, model, context, {.text = true}).ForEachInferred([&](const Bag& bag) {
    if (bag.terms.empty()) return;
    all.mixtures.Add(bag.theta);
    all.ids.push_back(bag.id);
    all.openings.push_back(OpeningOf(bag.text));
  });
  const size_t documents = all.ids.size();
  if (documents == 0) throw formats::NoData("no document has any of the model's words");

  std::vector<size_t> queries(options.ids.empty() && bags.empty() ? documents : 0);
  std::iota(queries.begin(), queries.end(), 0);
  for (const std::string& id : options.ids) queries.push_back(FindDocument(all, id));
  const Inferrer inferrer(model);
  for (size_t i = 0; i < bags.size(); ++i) {
    Fitter fitter;
    queries.push_back(all.ids.size());
    all.mixtures.Add(inferrer.Infer(bags[i], fitter));
    all.ids.push_back(options.texts[i]);
  }

  struct Job {
    std::span<const size_t> queries;
    std::string rows;
    uint64_t neighbours = 0;
  };
  std::span<const size_t> unread = queries;
  const auto read = [&](Job& job) {
    job.queries = unread.first(std::min<size_t>(unread.size(), 16));
    unread = unread.subspan(job.queries.size());
    return !job.queries.empty();
  };
  const auto search = [&](Job& job, int /*worker*/) {
    job.rows.clear();
    job.neighbours = 0;
    for (const size_t query : job.queries) {
      for (const auto [distance, index] : all.mixtures.Nearest(query, documents, options.top)) {
        ++job.neighbours;
        job.rows += TableRow(options.format, {all.ids[query], all.ids[index], ScoreCell(distance),
                                              all.openings[index]});
      }
    }
  };
  uint64_t done = 0;
  const auto write = [&](Job& job) {
    sink(job.rows);
    context.totals.written += job.neighbours;
    done += job.queries.size();
    context.observer().Advance({.phase = "searching",
                                .done = done,
                                .unit = "queries",
                                .fraction = 1.0 * done / queries.size()});
  };
  sink(TableRow(options.format, {"query", "id", "distance", "text"}));
  parallel::RunPipeline<Job>(context.pool(), {.read = read, .work = search, .write = write});
}

}  // namespace latent::lda
