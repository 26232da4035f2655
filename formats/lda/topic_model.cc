#include "formats/lda/topic_model.h"

#include <algorithm>

#include "formats/container.h"
#include "formats/format_error.h"
#include "formats/limits.h"

namespace latent::formats {
namespace {

constexpr uint32_t kVersion = 2;

struct Head {
  uint32_t topics;
  uint32_t terms;
  uint64_t documents;
  uint64_t updates;
  double eta;
};
static_assert(sizeof(Head) == 32, "the file holds these bytes, so there is no padding");

// Far wider than training gives, but narrow enough for sums and quotients in floats.
bool IsPrior(double value) { return value >= 1e-9 && value <= 1e9; }
bool IsCount(float value) { return value >= 0 && value <= 1e20F; }

std::string JoinLines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::vector<std::string> SplitLines(std::string_view text) {
  std::vector<std::string> lines;
  for (size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    lines.emplace_back(text.substr(0, end));
  }
  return lines;
}

}  // namespace

void WriteTopicModel(const TopicModel& model, const ByteSink& sink) {
  const Head head{model.topics, model.terms, model.documents, model.updates, model.eta};
  std::vector<Section> sections = {{"HEAD", AsBytes(std::span(&head, 1))},
                                   {"ALPH", AsBytes(std::span(model.alpha))},
                                   {"CNTS", AsBytes(model.counts)}};
  const std::string words = JoinLines(model.words);
  if (!words.empty()) sections.push_back({"WORD", words});
  const std::string rules = model.token_rules ? FormatTokenRules(*model.token_rules) : "";
  if (!rules.empty()) sections.push_back({"TOKN", rules});
  if (model.words_checksum)
    sections.push_back({"WCRC", AsBytes(std::span(&*model.words_checksum, 1))});
  const std::string stop_words = JoinLines(model.stop_words);
  if (!stop_words.empty()) sections.push_back({"STOP", stop_words});
  if (!model.corpora.empty()) sections.push_back({"SEEN", AsBytes(std::span(model.corpora))});
  WriteContainer(kTopicModel, model.corpora.empty() ? 1 : kVersion, sections, sink);
}

TopicModel ParseTopicModel(std::string_view bytes) {
  const Container file(bytes, kTopicModel, kVersion);
  const Head head = file.RequireArray<Head>("HEAD", 1).front();
  if (head.topics == 0 || head.terms == 0) throw FormatError("damaged: it has no topics or terms");
  RequireWithinLimit(head.topics, "topics", kMaxTopics);
  RequireWithinLimit(head.terms, "terms", kMaxTerms);
  const auto alpha = file.RequireArray<float>("ALPH", head.topics);
  const auto counts = file.RequireArray<float>("CNTS", uint64_t{head.topics} * head.terms);
  if (!IsPrior(head.eta) || !std::all_of(alpha.begin(), alpha.end(), IsPrior) ||
      !std::all_of(counts.begin(), counts.end(), IsCount)) {
    throw FormatError("damaged: a prior or a count is out of range");
  }
  const auto words = file.Find("WORD");
  if (words && (std::ranges::count(*words, '\n') != head.terms || !words->ends_with('\n'))) {
    throw FormatError("damaged: the vocabulary does not have one word for each term");
  }
  const auto rules = file.Find("TOKN");
  const auto seen = AsArray<CorpusChecksum>(file.Find("SEEN").value_or(""));
  return {.topics = head.topics,
          .terms = head.terms,
          .documents = head.documents,
          .updates = head.updates,
          .eta = head.eta,
          .alpha = {alpha.begin(), alpha.end()},
          .counts = counts,
          .words = SplitLines(words.value_or("")),
          .token_rules = rules ? std::optional(ParseTokenRules(*rules)) : std::nullopt,
          .stop_words = SplitLines(file.Find("STOP").value_or("")),
          .words_checksum = file.Find("WCRC")
                                ? std::optional(file.RequireArray<uint32_t>("WCRC", 1).front())
                                : std::nullopt,
          .corpora = {seen.begin(), seen.end()}};
}

}  // namespace latent::formats
