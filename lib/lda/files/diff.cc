#include "lib/lda/files/diff.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <utility>
#include <vector>

#include "formats/html_page.h"
#include "formats/json_writer.h"
#include "formats/limits.h"
#include "lib/data/data_error.h"
#include "lib/io/input.h"
#include "lib/lda/evaluate/changes.h"
#include "lib/lda/evaluate/joint_terms.h"
#include "lib/lda/files/score_table.h"
#include "lib/lda/files/topic_model_file.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

using formats::JsonMember;
using Cell = ScoreTable::Cell;
using Words = std::vector<std::string>;

constexpr std::string_view kPage =
#include "lib/lda/files/diff.html.inc"
    ;

constexpr auto kKinds = std::to_array<std::string_view>(
    {"new", "gone", "merged", "split", "moved", "renumbered", "same"});

// What the report shows of a topic, or of none.
struct Summary {
  std::optional<double> share;
  std::string_view name;
  Words words;
};

std::vector<Summary> Summarise(const formats::TopicModel& model, size_t top) {
  const std::vector<double> sizes = TopicSizes(model);
  const double total = std::reduce(sizes.begin(), sizes.end());
  std::vector<Summary> topics;
  for (const std::vector<uint32_t>& terms : TopTerms(model, top)) {
    const size_t k = topics.size();
    topics.push_back({sizes[k] / total, model.NameOf(k), WordsOf(model, terms)});
  }
  return topics;
}

Words Without(Words words, const Words& others) {
  std::erase_if(words,
                [&](const std::string& word) { return std::ranges::count(others, word) > 0; });
  return words;
}

ScoreTable Tabulate(std::span<const TopicChange> changes, std::span<const Summary> before,
                    std::span<const Summary> after) {
  ScoreTable table{{"change", "old", "new", "name", "distance", "old_share", "new_share", "words",
                    "gained", "lost"}};
  for (const TopicChange& change : changes) {
    const Summary was = change.before ? before[*change.before] : Summary();
    const Summary is = change.after ? after[*change.after] : Summary();
    const bool is_over = !change.after || change.kind == TopicChange::Kind::kMerged;
    const bool is_pair = change.kind >= TopicChange::Kind::kMoved;
    table.rows.push_back({Cell::Text(kKinds[static_cast<size_t>(change.kind)]),
                          Cell::Number(change.before, 0), Cell::Number(change.after, 0),
                          Cell::Text(is_over || (is_pair && is.name.empty()) ? was.name : is.name),
                          Cell::Number(change.distance), Cell::Number(was.share),
                          Cell::Number(is.share), Cell::Words(is_over ? was.words : is.words),
                          Cell::Words(is_pair ? Without(is.words, was.words) : Words()),
                          Cell::Words(is_pair ? Without(was.words, is.words) : Words())});
  }
  return table;
}

std::string ModelAsJson(const std::string& path, const formats::TopicModel& model) {
  return formats::OnOneLine(
      {JsonMember("file", formats::JsonString(std::filesystem::path(path).filename().string())),
       JsonMember("topics", model.topics), JsonMember("terms", model.terms),
       JsonMember("documents", model.documents)});
}

}  // namespace

std::string DiffModels(const std::string& old_path, const std::string& new_path, size_t top,
                       data::FileFormat format, io::Context& context) {
  const std::array names = {io::DisplayName(old_path), io::DisplayName(new_path)};
  const std::array models = {OpenAnyTopics(old_path, context), OpenAnyTopics(new_path, context)};
  for (size_t i = 0; i < models.size(); ++i) {
    data::InFile(names[i], [&] {
      formats::RequireWithinLimit(models[i].topics, "topics", kMaxComparedTopics);
    });
  }
  const JointTerms terms(models, names);
  const formats::TopicModel before = terms.Over(0, terms.all().terms);
  const formats::TopicModel after = terms.Over(1, terms.all().terms);
  const std::vector<TopicChange> changes = FindChanges(before, after);
  const ScoreTable table = Tabulate(changes, Summarise(before, top), Summarise(after, top));
  if (format == data::FileFormat::kTsv || format == data::FileFormat::kCsv)
    return table.Delimited(format);

  formats::JsonMembers counts;
  for (size_t kind = 0; kind < kKinds.size(); ++kind) {
    counts.push_back(JsonMember(
        kKinds[kind],
        std::ranges::count(changes, static_cast<TopicChange::Kind>(kind), &TopicChange::kind)));
  }
  const std::string json = formats::OnOneLine({JsonMember("old", ModelAsJson(names[0], models[0])),
                                               JsonMember("new", ModelAsJson(names[1], models[1])),
                                               JsonMember("shared_terms", terms.shared().terms),
                                               JsonMember("counts", formats::OnOneLine(counts)),
                                               JsonMember("changes", table.Json())});
  return format == data::FileFormat::kHtml ? formats::FillPage(kPage, json) : json + '\n';
}

}  // namespace latent::lda
