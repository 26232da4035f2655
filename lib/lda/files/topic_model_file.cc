#include "lib/lda/files/topic_model_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "formats/file_kind.h"
#include "formats/lda/matrix_entries.h"
#include "formats/limits.h"
#include "formats/npy.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"
#include "lib/parallel/resources.h"

namespace latent::lda {
namespace {

using formats::FormatError;

class MatrixModel {
 public:
  MatrixModel(uint32_t topics, uint32_t terms, size_t file_bytes) : topics_(topics), terms_(terms) {
    constexpr uint64_t kCellsAsOneTerm = 16;
    if (topics == 0 || terms == 0) {
      throw FormatError(fmt::format("{} by {} is no size for topics by terms", topics, terms));
    }
    formats::RequireWithinLimit(topics, "topics", formats::kMaxTopics);
    formats::RequireWithinLimit(terms, "terms", formats::kMaxTerms);
    formats::RequireBacked(terms, "terms", file_bytes);
    if (file_bytes < formats::BytesToBack(uint64_t{topics} * terms / kCellsAsOneTerm)) {
      throw FormatError(fmt::format("{} topics by {} terms are past the limit for so short a file",
                                    topics, terms));
    }
    parallel::RequireMemory(1.0 * topics * terms * sizeof(float), "the matrix of topics");
    counts_->resize(size_t{topics} * terms);
    used_.resize(topics);
  }

  void Add(size_t topic, size_t term, float value) {
    if (!std::isfinite(value) || value < 0) {
      throw FormatError(
          fmt::format("topic {} has {}, which is no probability or count", topic, value));
    }
    (*counts_)[term * topics_ + topic] += value;
    if (value > 0) used_[topic] = true;
  }

  formats::TopicModel Finish() const {
    if (const auto unused = std::find(used_.begin(), used_.end(), false); unused != used_.end()) {
      throw FormatError(fmt::format("topic {} is all zeros", unused - used_.begin()));
    }
    return {.topics = topics_, .terms = terms_, .counts = *counts_, .storage = counts_};
  }

 private:
  uint32_t topics_;
  uint32_t terms_;
  std::shared_ptr<std::vector<float>> counts_ = std::make_shared<std::vector<float>>();
  std::vector<bool> used_;
};

formats::TopicModel FromNumPy(std::string_view bytes) {
  const formats::NpyMatrix matrix(bytes);
  MatrixModel model(matrix.rows(), matrix.columns(), bytes.size());
  for (size_t term = 0; term < matrix.columns(); ++term) {
    for (size_t k = 0; k < matrix.rows(); ++k) model.Add(k, term, matrix.At(k, term));
  }
  return model.Finish();
}

formats::TopicModel FromMatrixMarket(std::string_view text, const std::string& name) {
  formats::MatrixHeaderParser parser;
  parser.Feed(text);
  const formats::MatrixHeader& header = parser.Finish();
  MatrixModel model(header.rows, header.columns, text.size());
  parallel::RequireMemory(
      3.0 * std::min<uint64_t>(header.entries, text.size()) * sizeof(formats::MatrixEntry),
      "the matrix of topics");
  std::vector<formats::MatrixEntry> entries;
  data::InFile(
      name, [&] { formats::ParseMatrixEntries(text, header, entries); }, parser.lines() + 1);
  formats::MatrixAssembler assembler(header);
  assembler.Count(entries.size());
  if (header.is_array) assembler.Position(entries);
  assembler.Complete(entries);
  assembler.Finish();
  for (const formats::MatrixEntry& entry : entries)
    model.Add(entry.row, entry.column, entry.weight);
  formats::TopicModel topics = model.Finish();
  topics.words_checksum = header.words_checksum;
  return topics;
}

formats::TopicModel MapTopicModel(io::Input& input) {
  const auto file = std::make_shared<io::MappedFile>(data::OpenBinary(input, formats::kTopicModel));
  formats::TopicModel model =
      data::InFile(file->name(), [&] { return formats::ParseTopicModel(file->bytes()); });
  model.storage = file;
  return model;
}

}  // namespace

formats::TopicModel OpenTopicModel(const std::string& path, io::Context& context) {
  io::Input input(path, context);
  return MapTopicModel(input);
}

formats::TopicModel OpenAnyTopics(const std::string& path, io::Context& context) {
  constexpr size_t kMaxMagicBytes = 64;
  io::Input input(path, context);
  const std::string head(input.Peek(kMaxMagicBytes));
  return data::InFile(input.name(), [&] {
    if (head.starts_with(formats::kNumPyArray.magic))
      return FromNumPy(io::MappedFile(input).bytes());
    const auto kind = formats::IdentifyKind(head);
    if (!head.empty() && (!kind || kind->magic == formats::kMatrixMarket.magic)) {
      input.DecodeAsText();
      return FromMatrixMarket(input.ReadAll(), input.name());
    }
    return MapTopicModel(input);
  });
}

}  // namespace latent::lda
