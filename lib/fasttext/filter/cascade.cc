#include "lib/fasttext/filter/cascade.h"

#include <algorithm>
#include <map>
#include <memory>

#include "formats/fields.h"

namespace latent::fasttext {
namespace {

std::optional<Fault> Judge(const Stage& stage, const Finding& finding) {
  if (!finding.is_labelled())
    return stage.keeps_unlabelled ? std::nullopt : std::optional(Fault{Fault::Cause::kNoText});
  if (!stage.selection) return std::nullopt;
  return stage.selection->Judge(finding.ranked.front(), finding.named);
}

Prediction WithProbability(uint32_t label, double probability) {
  return {label, static_cast<float>(std::log(probability))};
}

}  // namespace

std::vector<Query> Stage::Queries() const {
  std::vector<Query> queries = selection ? selection->Queries(query) : std::vector{query};
  if (list_above) queries.push_back({.k = SIZE_MAX, .threshold = *list_above});
  return queries;
}

Cascade::Cascade(std::span<const Stage> stages, bool exact) : stages_(stages) {
  for (const Stage& stage : stages)
    predictors_.emplace_back(*stage.classifier, stage.Queries(), exact);
}

// A copy that lives until the next run.
template <class Values>
auto Cascade::Store(const Values& values) {
  using Value = std::ranges::range_value_t<Values>;
  Value* copy = std::pmr::polymorphic_allocator<Value>(&storage_).allocate(values.size() + 1);
  return std::span(copy, std::uninitialized_copy(values.begin(), values.end(), copy));
}

std::span<const Verdict> Cascade::Run(std::span<const std::string_view> texts) {
  storage_.release();
  verdicts_.clear();
  unrejected_.clear();
  for (const std::string_view text : texts) {
    unrejected_.push_back(verdicts_.size());
    verdicts_.push_back({.text = text});
    bytes_ += text.size() + 1;
  }
  findings_.resize(texts.size() * stages_.size());
  for (size_t stage = 0; stage < stages_.size(); ++stage) RunStage(stage);
  return verdicts_;
}

uint64_t Cascade::rescored() const {
  uint64_t texts = 0;
  for (const Predictor& predictor : predictors_) texts += predictor.rescored();
  return texts;
}

void Cascade::RunStage(size_t index) {
  const Stage& stage = stages_[index];
  pieces_.clear();
  units_.clear();
  ends_.clear();
  answers_.clear();
  for (const size_t document : unrejected_) {
    AddPieces(stage, verdicts_[document]);
    ends_.push_back(pieces_.size());
  }
  stage.classifier->model().Populate(bytes_);
  predictors_[index].Predict(pieces_, [&](size_t /*piece*/, std::span<const Prediction> answer) {
    answers_.emplace_back(Store(answer));
  });

  for (size_t i = 0, first = 0; i < unrejected_.size(); first = ends_[i++]) {
    Verdict& verdict = verdicts_[unrejected_[i]];
    Finding* findings = &findings_[unrejected_[i] * stages_.size()];
    findings[index] = stage.unit == Unit::kDocument ? OfPiece(stage, first)
                                                    : OfUnits(stage, first, ends_[i], verdict);
    verdict.findings = {findings, index + 1};
    if (!stage.drops) verdict.fault = Judge(stage, findings[index]);
  }
  std::erase_if(unrejected_,
                [&](size_t document) { return verdicts_[document].fault.has_value(); });
}

void Cascade::AddPieces(const Stage& stage, Verdict& verdict) {
  if (stage.unit == Unit::kDocument) return AddPiece(stage, verdict.text);
  if (verdict.lines.empty()) {
    std::vector<Line> lines;
    SplitLines(verdict.text, lines);
    verdict.lines = Store(lines);
  }
  FindUnits(verdict.lines, stage.unit, units_);
  for (const auto& [first, end] : std::span(units_).subspan(pieces_.size())) {
    const std::span<const Line> lines = verdict.lines.subspan(first, end - first);
    if (std::ranges::none_of(lines, &Line::is_dropped)) {
      AddPiece(stage, {lines.front().text.begin(), lines.back().text.end()});
      continue;
    }
    std::string remainder;
    AppendRemainder(remainder, lines);
    AddPiece(stage, {Store(remainder).data(), remainder.size()});
  }
}

void Cascade::AddPiece(const Stage& stage, std::string_view text) {
  if (stage.cleaning.any()) {
    text_.clear();
    AppendCleaned(text_, text, stage.cleaning);
    text = {Store(text_).data(), text_.size()};
  }
  pieces_.push_back(text);
}

Finding Cascade::OfPiece(const Stage& stage, size_t piece) {
  const size_t named = stage.selection ? stage.selection->named().size() : 0;
  const auto* answers = &answers_[piece * (1 + named + (stage.list_above ? 1 : 0))];
  Finding finding{.has_text = !formats::Stripped(pieces_[piece]).empty(), .ranked = answers[0]};
  if (!stage.floors.empty()) {
    std::vector<Prediction> reached(finding.ranked.begin(), finding.ranked.end());
    std::erase_if(reached, [&](const Prediction& each) {
      return PrintedProbability(each) < stage.floors[each.label];
    });
    finding.ranked = Store(reached);
  }
  if (stage.list_above) finding.listed = answers[1 + named];
  if (named == 0 || finding.ranked.empty()) return finding;
  std::vector<Prediction> own(named);
  for (size_t i = 0; i < named; ++i) own[i] = answers[1 + i].front();
  finding.named = Store(own);
  return finding;
}

// A document of which nothing would be left stays whole, with the fault of its first unit.
Finding Cascade::OfUnits(const Stage& stage, size_t first, size_t end, Verdict& verdict) {
  std::vector<Finding::Span> spans;
  std::vector<size_t> passed;
  std::vector<size_t> failed;
  std::optional<Fault> first_fault;
  for (size_t piece = first; piece < end; ++piece) {
    const Finding finding = OfPiece(stage, piece);
    if (finding.is_labelled()) spans.push_back({units_[piece], finding.ranked.front()});
    const std::optional<Fault> fault = stage.drops ? Judge(stage, finding) : std::nullopt;
    (fault ? failed : passed).push_back(piece);
    if (!first_fault) first_fault = fault;
  }
  Finding whole{.has_text = true, .spans = Store(spans)};
  Summarize(passed.empty() ? failed : passed, stage, whole);
  if (passed.empty()) {
    verdict.fault = first_fault ? first_fault : Judge(stage, whole);
  } else if (!failed.empty()) {
    for (const size_t piece : failed) Drop(verdict.lines, units_[piece], stage.unit);
    whole.dropped = failed.size();
    text_.clear();
    AppendRemainder(text_, verdict.lines);
    verdict.text = {Store(text_).data(), text_.size()};
    verdict.is_shortened = true;
  }
  return whole;
}

void Cascade::Summarize(std::span<const size_t> pieces, const Stage& stage, Finding& whole) {
  struct Sums {
    double bytes = 0;
    double score = 0;
  };
  std::map<uint32_t, Sums> of_labels;
  std::vector<double> named(stage.selection ? stage.selection->named().size() : 0);
  double all_bytes = 0;
  for (const size_t piece : pieces) {
    const Finding finding = OfPiece(stage, piece);
    if (!finding.is_labelled()) continue;
    const double bytes = pieces_[piece].size();
    Sums& sums = of_labels[finding.ranked.front().label];
    sums = {sums.bytes + bytes, sums.score + bytes * finding.ranked.front().probability()};
    for (size_t i = 0; i < named.size(); ++i) named[i] += bytes * finding.named[i].probability();
    all_bytes += bytes;
  }
  if (of_labels.empty()) return;

  std::vector<Finding::Share> shares;
  shares.reserve(of_labels.size());
  for (const auto& [label, sums] : of_labels)
    shares.push_back({label, static_cast<float>(sums.bytes / all_bytes)});
  std::ranges::stable_sort(shares, std::greater(), &Finding::Share::of_bytes);
  const uint32_t top = shares.front().label;
  std::vector<Prediction> means = {WithProbability(top, of_labels[top].score / all_bytes)};
  for (size_t i = 0; i < named.size(); ++i)
    means.push_back(WithProbability(stage.selection->named()[i].label, named[i] / all_bytes));
  const std::span<const Prediction> kept = Store(means);
  whole.ranked = kept.first(1);
  whole.named = kept.subspan(1);
  whole.shares = Store(shares);
}

}  // namespace latent::fasttext
