// Passes documents through several models in turn. A later one sees only what the earlier ones
// keep.
#pragma once

#include <deque>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/fasttext/cleaning.h"
#include "lib/fasttext/filter/lines.h"
#include "lib/fasttext/filter/selection.h"
#include "lib/fasttext/predict/predictor.h"

namespace latent::fasttext {

// One model, with its rules.
struct Stage {
  // The main one, those of the selection's named labels, and that of any list.
  std::vector<Query> Queries() const;

  std::string name;
  const Classifier* classifier;
  Cleaning cleaning;
  Query query;
  std::vector<double> floors;  // If there are any, each label is left out under its own.
  std::optional<Selection> selection;
  bool keeps_unlabelled = true;     // Documents that have no text, or none that the model knows.
  std::optional<float> list_above;  // Asks for all the labels that are at least so probable.
  Unit unit = Unit::kDocument;
  bool drops = false;  // The rules judge each line or paragraph, and not the document.
};

// What one model says of one document.
struct Finding {
  struct Span {
    LineRange lines;
    Prediction top;
  };
  struct Share {
    uint32_t label;
    float of_bytes;
  };

  bool is_labelled() const { return has_text && !ranked.empty(); }

  bool has_text = false;
  // Where lines or paragraphs are labelled, the top label is that with the largest share. A score
  // is then the mean over their bytes, and for the top label is 0 in those that have another.
  std::span<const Prediction> ranked;
  std::span<const Prediction> named;  // One for each of the selection's.
  std::span<const Prediction> listed;
  std::span<const Span> spans;
  std::span<const Share> shares;  // Largest first, among the spans that this stage leaves.
  size_t dropped = 0;             // How many lines or paragraphs.
};

struct Verdict {
  std::span<const Finding> findings;  // Of the stages that saw the document.
  std::optional<Fault> fault;         // What the last of them found, if it is not kept.
  std::string_view text;              // What is left of it.
  bool is_shortened = false;
  std::span<Line> lines;  // Once a stage has asked for them.
};

// Each thread has its own.
class Cascade {
 public:
  // The stages outlive this.
  Cascade(std::span<const Stage> stages, bool exact);

  // One for each text. They live until the next call, if the texts do.
  std::span<const Verdict> Run(std::span<const std::string_view> texts);

  uint64_t rescored() const;

 private:
  void RunStage(size_t index);
  void AddPieces(const Stage& stage, Verdict& verdict);
  void AddPiece(const Stage& stage, std::string_view text);
  Finding OfPiece(const Stage& stage, size_t piece);
  Finding OfUnits(const Stage& stage, size_t first, size_t end, Verdict& verdict);
  void Summarize(std::span<const size_t> pieces, const Stage& stage, Finding& whole);
  template <class Values>
  auto Store(const Values& values);

  std::span<const Stage> stages_;
  std::deque<Predictor> predictors_;
  uint64_t bytes_ = 0;  // Of all the texts so far.
  std::pmr::monotonic_buffer_resource storage_{256 << 10};
  std::vector<Verdict> verdicts_;
  std::vector<Finding> findings_;  // For each document, one for each stage.
  std::vector<size_t> unrejected_;

  // What the current stage classifies. Document `unrejected_[i]` has the pieces up to `ends_[i]`.
  std::vector<std::string_view> pieces_;
  std::vector<LineRange> units_;
  std::vector<size_t> ends_;
  std::vector<std::span<const Prediction>> answers_;  // For each piece, one for each query.
  std::string text_;
};

}  // namespace latent::fasttext
