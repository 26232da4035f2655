#include "lib/lda/files/describe.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "formats/lda/lda_checkpoint.h"
#include "formats/lda/matrix_header.h"
#include "formats/lda/topic_model.h"
#include "formats/lda/word_ids.h"
#include "formats/limits.h"
#include "formats/text.h"
#include "lib/data/line_reader.h"
#include "lib/data/open.h"
#include "lib/lda/topics.h"

namespace latent::lda {
namespace {

using formats::Description;

Description OfModel(std::string_view bytes) {
  const formats::TopicModel model = formats::ParseTopicModel(bytes);
  const std::vector<double> sizes = TopicSizes(model);
  Description about = formats::DescribeBinary("topic-model", bytes, formats::kTopicModel.magic);
  about.AddNumber("topics", model.topics);
  about.AddNumber("terms", model.terms);
  about.AddFlag("has_words", !model.words.empty());
  about.AddNumber("waiting_words", model.waiting.words.size());
  if (model.waiting.min_df > 0) about.AddNumber("min_df", model.waiting.min_df);
  about.AddNumber("documents", model.documents);
  about.AddNumber("tokens", std::round(std::reduce(sizes.begin(), sizes.end())));
  about.AddNumber("alpha_sum", std::accumulate(model.alpha.begin(), model.alpha.end(), 0.0));
  about.AddNumber("eta", model.eta);
  if (model.token_rules) about.AddText("tokeniser", FormatTokenRules(*model.token_rules));
  about.AddNumber("phrases", model.phrases.size());
  about.AddNumber("seeded_topics", model.seeds.of_topics.size());
  if (!model.names.empty()) about.AddNames("names", model.names);
  about.history = model.history;
  return about;
}

Description OfCheckpoint(std::string_view bytes) {
  const formats::LdaCheckpoint checkpoint = formats::ParseLdaCheckpointHead(bytes);
  Description about =
      formats::DescribeBinary("lda-checkpoint", bytes, formats::kLdaCheckpoint.magic);
  about.AddNumber("steps", checkpoint.head.updates);
  about.AddText("run", checkpoint.run);
  return about;
}

// Reads no further than the header.
Description OfMatrix(io::Input input) {
  const std::string name = input.name();
  data::LineReader lines(std::move(input), {name}, 64 << 10, UINT64_MAX, "");
  formats::MatrixHeaderParser parser;
  data::LineBlock block;
  for (std::string_view rest; !parser.Feed(rest) && lines.Next(block);) rest = block.text;
  const formats::MatrixHeader& header = parser.Finish();
  Description about{"matrix"};
  about.AddNumber("rows", header.rows);
  about.AddNumber("columns", header.columns);
  about.AddNumber("entries", header.entries);
  if (header.token_rules) about.AddText("tokeniser", FormatTokenRules(*header.token_rules));
  if (header.words_checksum) about.AddText("words", fmt::format("{:08x}", *header.words_checksum));
  return about;
}

// lda-corpus writes the number of documents, and then the word with the id 0.
bool OpensAsDictionary(std::string_view head) {
  return formats::ParseNumber<uint64_t>(formats::TakeLine(head)) && head.starts_with("0\t");
}

Description OfDictionary(io::Input& input) {
  input.DecodeAsText();
  std::vector<std::string> words;
  for (formats::WordId& entry :
       formats::ParseDictionary(input.ReadAll(formats::kMaxTextFileBytes), 0).entries)
    words.push_back(std::move(entry.word));
  Description about{"dictionary"};
  about.AddNumber("terms", words.size());
  about.AddText("words", fmt::format("{:08x}", formats::WordsChecksum(words)));
  return about;
}

}  // namespace

std::optional<Description> Describe(io::Input& input) {
  if (input.StartsWith(formats::kTopicModel.magic)) return OfModel(io::MappedFile(input).bytes());
  if (input.StartsWith(formats::kLdaCheckpoint.magic))
    return OfCheckpoint(io::MappedFile(input).bytes());
  if (input.StartsWith(formats::kMatrixMarket.magic)) return OfMatrix(std::move(input));
  if (OpensAsDictionary(input.Peek(32))) return OfDictionary(input);
  return std::nullopt;
}

}  // namespace latent::lda
