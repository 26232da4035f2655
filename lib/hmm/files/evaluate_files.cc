#include "lib/hmm/files/evaluate_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/fields.h"
#include "formats/hmm/sequences/bed_line.h"
#include "formats/hmm/symbol_kinds.h"
#include "formats/queue_reader.h"
#include "formats/text.h"
#include "formats/utf8_check.h"
#include "lib/data/spool_queue.h"
#include "lib/hmm/files/input/symbol_coder.h"
#include "lib/hmm/files/series/series_reader.h"
#include "lib/hmm/files/training_data.h"
#include "lib/hmm/memory_source.h"

namespace latent::hmm {
namespace {

AgreementReport Conclude(const Agreement& agreement, const EvaluationJob& job) {
  const std::string input = io::DisplayName(job.inputs.front());
  AgreementReport report = agreement.Report(job.matches);
  if (report.positions.gold == 0) throw data::DataError(input, "there are no gold labels");
  if (!job.matches && !agreement.shares_a_label()) {
    throw data::DataError(input, "no predicted label is among the gold ones",
                          "give --match to pair them off");
  }
  return report;
}

// Takes each frame's gold label from a queue.
class Scorer final : public formats::SequenceWriter {
 public:
  Scorer(const formats::Alphabet& labels, formats::ByteQueue& golds)
      : labels_(labels), golds_(golds) {
    for (const std::string& label : labels.Names()) of_composed_[formats::Composed(label)] = label;
  }

  void Append(std::span<const uint32_t> values, std::span<const float> /*confidences*/) override {
    for (const uint32_t value : values) {
      const std::string_view gold = formats::StrippedToken(golds_.TakeSized());
      const std::string name = AsInModel(gold);
      const bool is_known = labels_.Find(name) != formats::Alphabet::kAbsent;
      if (gold.empty() || (!is_known && formats::IsMissingMark(gold))) {
        ++unscored;
        agreement.Break();
        continue;
      }
      agreement.Add(name, labels_[value]);
      if (position_ < is_unseen.size() && is_unseen[position_++]) unseen.Add(name, labels_[value]);
    }
  }
  void End(const std::optional<formats::SequenceScores>& /*scores*/) override { agreement.Break(); }

  std::vector<bool> is_unseen;  // For each word of tagged text.
  Agreement agreement;
  Agreement unseen;
  uint64_t unscored = 0;

 private:
  // A table may spell the state 1 as 1.0, and an accent in either form.
  std::string AsInModel(std::string_view gold) const {
    if (const uint32_t id = labels_.Find(gold); id != formats::Alphabet::kAbsent)
      return std::string(labels_[id]);
    const std::string composed = formats::Composed(gold);
    const auto label = of_composed_.find(composed);
    return label == of_composed_.end() ? composed : label->second;
  }

  const formats::Alphabet& labels_;
  std::map<std::string, std::string> of_composed_;
  formats::QueueReader golds_;
  size_t position_ = 0;
};

std::vector<std::vector<Symbol>> ReadTagged(const formats::Alphabet& symbols,
                                            const EvaluationJob& job, formats::ByteQueue& golds,
                                            std::vector<bool>& is_unseen, data::Context& context) {
  SymbolCoder coder = SymbolCoder::Fixed(symbols);
  coder.SetOptions({.unknown_is_missing = job.reading.unknown_is_missing});
  std::vector<std::vector<Symbol>> sentences(1);
  CountTags(job.inputs, job.reading, context, [&](const TaggedLine& line) {
    if (line.kind == TaggedLine::Kind::kSentenceEnd && !sentences.back().empty())
      sentences.emplace_back();
    if (line.kind != TaggedLine::Kind::kWord) return;
    try {
      sentences.back().push_back(coder.Encode(line.word));
    } catch (const BadSymbol& error) {
      throw formats::FormatError(error.what(), 1, error.remedy());
    }
    is_unseen.push_back(symbols.Find(line.word) == formats::Alphabet::kAbsent &&
                        symbols.Find(formats::Composed(line.word)) == formats::Alphabet::kAbsent);
    std::string tag;
    formats::AppendSized(tag, line.tag);
    golds.Push(tag);
  });
  return sentences;
}

struct Segment {
  formats::GenomeInterval interval;
  uint32_t label;
};

struct Segmentation {
  // In order, without overlaps.
  Segmentation(const std::vector<std::string>& paths, const std::string& encoding,
               io::Context& context) {
    for (const std::string& path : paths) {
      data::LineReader reader({path}, context, 1 << 20, UINT64_MAX, encoding);
      for (data::LineBlock block; reader.Next(block);) {
        data::InBlock(block, 0,
                      [&] { formats::RequireUtf8Text(block.text, formats::kNameTheEncoding); });
        data::ForEachLine(block, [&](std::string_view line) { Add(line); });
      }
    }
    for (auto& [chromosome, segments] : of_chromosome) {
      std::ranges::sort(segments, {}, [](const Segment& each) { return each.interval.start; });
      const auto overlap = std::ranges::adjacent_find(
          segments,
          [](const Segment& a, const Segment& b) { return a.interval.end > b.interval.start; });
      if (overlap == segments.end()) continue;
      throw data::DataError(io::DisplayName(paths.front()),
                            fmt::format("two segments of {} cover the position {}",
                                        formats::Quote(chromosome), overlap[1].interval.start));
    }
  }

  void Add(std::string_view text) {
    std::optional<formats::BedLine> line =
        formats::BedHeaderNames(text) ? std::nullopt : formats::ParseBedLine(text);
    if (!line) return;
    const bool has_tabs = text.find('\t') != std::string_view::npos;
    const std::string_view name =
        has_tabs ? line->rest.substr(0, line->rest.find('\t')) : formats::TakeField(line->rest);
    of_chromosome[std::string(line->chromosome)].push_back(
        {line->interval,
         labels.Add(name.empty() ? "segment" : formats::Composed(formats::WithoutQuotes(name)))});
  }

  std::map<std::string, std::vector<Segment>> of_chromosome;
  formats::Alphabet labels;
};

// Walks along one chromosome of a segmentation.
struct Cursor {
  // The label at `position`, or an empty one. Lowers `end` to where that changes.
  std::string_view At(uint64_t position, uint64_t& end) {
    while (!rest.empty() && rest.front().interval.end <= position) rest = rest.subspan(1);
    if (rest.empty()) return "";
    const auto [interval, label] = rest.front();
    end = std::min(end, interval.start > position ? interval.start : interval.end);
    return interval.start > position ? "" : labels[label];
  }

  std::span<const Segment> rest;
  const formats::Alphabet& labels;
};

}  // namespace

AgreementReport EvaluateModel(const Model& model, const EvaluationJob& job,
                              data::Context& context) {
  data::SpoolQueue golds(context.temp_dir);
  Scorer scorer(model.labels(), golds);
  const auto decode = [&](BatchSource& source) {
    data::InFile(io::DisplayName(job.inputs.front()), [&] {
      (job.posterior ? DecodePosteriors : DecodePaths)(model, source, scorer, {.uses_labels = true},
                                                       context);
    });
    source.Conclude();
  };
  if (ReadsSeries(model.parameters(), job.reading) == job.gold_field.empty()) {
    throw formats::OptionError("a table needs a column of gold labels, and columns for the model",
                               job.gold_field.empty() ? "give --gold-field" : "give --columns");
  }
  if (job.gold_field.empty()) {
    const auto sentences =
        ReadTagged(model.parameters().symbols, job, golds, scorer.is_unseen, context);
    MemorySource source(sentences);
    decode(source);
  } else {
    SeriesRequest request = RequestFor(model.parameters(), job.reading);
    request.carry = SeriesRequest::Carry::kField;
    request.field = job.gold_field;
    request.carried = [&](std::string_view bytes) { golds.Push(bytes); };
    SeriesReader reader(job.inputs, job.reading, std::move(request), context);
    decode(reader);
  }
  AgreementReport report = Conclude(scorer.agreement, job);
  report.unscored = scorer.unscored;
  const Hits unseen = scorer.unseen.Report(/*matches=*/false).positions;
  if (unseen.gold > 0 && !job.matches) report.unseen = unseen;
  return report;
}

AgreementReport EvaluateSegments(const std::string& predicted, const EvaluationJob& job,
                                 data::Context& context) {
  Segmentation guess({predicted}, job.reading.encoding, context);
  Segmentation truth(job.inputs, job.reading.encoding, context);
  const auto is_shared = [&](const auto& each) { return truth.of_chromosome.contains(each.first); };
  if (!truth.of_chromosome.empty() && std::ranges::none_of(guess.of_chromosome, is_shared))
    throw data::DataError(io::DisplayName(predicted),
                          "it has none of the gold segments' chromosomes");
  for (const auto& [chromosome, segments] : guess.of_chromosome) truth.of_chromosome[chromosome];

  Agreement agreement;
  uint64_t unscored = 0;
  const std::string gap = job.background.empty() ? "(none)" : job.background;
  for (const auto& [chromosome, segments] : truth.of_chromosome) {
    Cursor golds{segments, truth.labels};
    Cursor guesses{guess.of_chromosome[chromosome], guess.labels};
    for (uint64_t start = 0, end = UINT64_MAX;; start = std::exchange(end, UINT64_MAX)) {
      const std::string_view gold = golds.At(start, end);
      const std::string_view guessed = guesses.At(start, end);
      if (end == UINT64_MAX) break;
      if (gold.empty() && job.background.empty()) {
        unscored += guessed.empty() ? 0 : end - start;
        agreement.Break();
        continue;
      }
      data::InFile(io::DisplayName(job.inputs.front()), [&] {
        agreement.Add(gold.empty() ? gap : gold, guessed.empty() ? gap : guessed, end - start);
      });
    }
    agreement.Break();
  }
  AgreementReport report = Conclude(agreement, job);
  report.unscored = unscored;
  return report;
}

}  // namespace latent::hmm
