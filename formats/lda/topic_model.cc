#include "formats/lda/topic_model.h"

#include <algorithm>

#include "formats/container.h"
#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr uint32_t kVersion = 4;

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

std::string JoinLines(const std::vector<std::string>& lines, char ending = '\n') {
  std::string text;
  for (const std::string& line : lines) text += line + ending;
  return text;
}

std::vector<std::string> SplitLines(std::string_view text, char ending = '\n') {
  std::vector<std::string> lines;
  for (size_t end = 0; (end = text.find(ending)) != text.npos; text.remove_prefix(end + 1)) {
    lines.emplace_back(text.substr(0, end));
  }
  return lines;
}

uint32_t LowestVersion(const TopicModel& model) {
  if (!model.history.empty()) return 4;
  const TokenRules rules = model.token_rules.value_or(TokenRules());
  if (!rules.language.empty() || rules.tfidf || !model.phrases.empty() || !model.names.empty())
    return 3;
  return model.corpora.empty() ? 1 : 2;
}

// The section has a line for each of the `count` things, or is missing.
std::vector<std::string> ParseLabels(std::optional<std::string_view> text, size_t count,
                                     const std::string& fault) {
  if (text && (CountLineFeeds(*text) != count || !text->ends_with('\n')))
    throw FormatError("damaged: " + fault);
  return SplitLines(text.value_or(""));
}

SeedWords ParseSeeds(const Container& file, uint32_t topics) {
  const auto lines = file.Find("SEED");
  if (!lines) return {};
  SeedWords seeds{.weight = file.RequireArray<double>("SWGT", 1).front()};
  if (CountLineFeeds(*lines) > topics || !IsPrior(seeds.weight) || !file.Find("NAME"))
    throw FormatError("damaged: the seed words do not fit the topics");
  for (const std::string& line : SplitLines(*lines))
    seeds.of_topics.push_back(SplitLines(line, '\t'));
  return seeds;
}

WaitingWords ParseWaiting(const Container& file) {
  const auto bytes = file.Find("WAIT");
  if (!bytes) return {};
  const auto words = file.RequireArray<WaitingWord>("WAIT", bytes->size() / sizeof(WaitingWord));
  return {file.RequireArray<uint32_t>("MNDF", 1).front(), {words.begin(), words.end()}};
}

std::vector<Provenance> ParseHistory(const Container& file, size_t runs) {
  std::vector<Provenance> history;
  for (const std::string& line : SplitLines(file.Find("MADE").value_or("")))
    history.push_back(ParseProvenance(line));
  if (history.size() > runs) throw FormatError("damaged: its history has too many runs");
  return history;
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
  const std::string phrases = JoinLines(model.phrases);
  if (!phrases.empty()) sections.push_back({"PHRS", phrases});
  const std::string names = JoinLines(model.names);
  if (!names.empty()) sections.push_back({"NAME", names});
  std::string seeds;
  for (const auto& of_topic : model.seeds.of_topics) seeds += JoinLines(of_topic, '\t') + '\n';
  if (!seeds.empty()) {
    sections.push_back({"SEED", seeds});
    sections.push_back({"SWGT", AsBytes(std::span(&model.seeds.weight, 1))});
  }
  std::string history;
  for (const Provenance& run : model.history) history += FormatProvenance(run) + '\n';
  if (!history.empty()) {
    sections.push_back({"MADE", history});
    sections.push_back({"MNDF", AsBytes(std::span(&model.waiting.min_df, 1))});
    sections.push_back({"WAIT", AsBytes(std::span(model.waiting.words))});
  }
  WriteContainer(kTopicModel, LowestVersion(model), sections, sink);
}

std::string FileChecksum(const TopicModel& model) {
  return HexChecksum([&](const ByteSink& sink) { WriteTopicModel(model, sink); });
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
  const auto rules = file.Find("TOKN");
  const auto seen = AsArray<CorpusChecksum>(file.Find("SEEN").value_or(""));
  return {
      .topics = head.topics,
      .terms = head.terms,
      .documents = head.documents,
      .updates = head.updates,
      .eta = head.eta,
      .alpha = {alpha.begin(), alpha.end()},
      .counts = counts,
      .words = ParseLabels(file.Find("WORD"), head.terms,
                           "the vocabulary does not have one word for each term"),
      .token_rules = rules ? std::optional(ParseTokenRules(*rules)) : std::nullopt,
      .stop_words = SplitLines(file.Find("STOP").value_or("")),
      .phrases = SplitLines(file.Find("PHRS").value_or("")),
      .words_checksum = file.Find("WCRC")
                            ? std::optional(file.RequireArray<uint32_t>("WCRC", 1).front())
                            : std::nullopt,
      .corpora = {seen.begin(), seen.end()},
      .names = ParseLabels(file.Find("NAME"), head.topics, "there is not one name for each topic"),
      .seeds = ParseSeeds(file, head.topics),
      .waiting = ParseWaiting(file),
      .history = ParseHistory(file, seen.size())};
}

}  // namespace latent::formats
