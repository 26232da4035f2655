#include "formats/hmm/chromhmm_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/table.h"
#include "formats/text.h"
#include "formats/utf8_check.h"

namespace latent::formats {
namespace {

using Cells = std::span<const std::string_view>;

// A whole number from `first` on, of which there are `count`. The result counts from 0.
size_t IndexIn(std::string_view cell, size_t first, size_t count) {
  const size_t index = ParseNumber<size_t>(cell).value_or(SIZE_MAX) - first;
  if (index < count) return index;
  throw FormatError(
      fmt::format("{} is not a number from {} to {}", Quote(cell), first, first + count - 1), 1);
}

// Each probability is NaN until its line has been read.
class Tables {
 public:
  void ReadLine(Cells cells, size_t file_bytes) {
    if (start_.empty()) return ReadSizes(cells, file_bytes);
    const size_t states = start_.size();
    const auto set = [&](double& probability) {
      if (!std::isnan(probability)) throw FormatError("this probability is given twice", 1);
      probability = ParseNumber<double>(cells.back()).value_or(NAN);
      if (std::isnan(probability)) throw FormatError(Quote(cells.back()) + " is not a number", 1);
    };
    if (cells[0] == "probinit" && cells.size() == 3)
      return set(start_[IndexIn(cells[1], 1, states)]);
    if (cells[0] == "transitionprobs" && cells.size() == 4)
      return set(transition_[IndexIn(cells[1], 1, states)][IndexIn(cells[2], 1, states)]);
    if (cells[0] != "emissionprobs" || cells.size() != 6)
      throw FormatError("this is no line of a ChromHMM model", 1);
    const size_t mark = IndexIn(cells[2], 0, marks_.size());
    marks_[mark] = cells[3];
    if (IndexIn(cells[4], 0, 2) == 1)
      set(emission_[IndexIn(cells[1], 1, states) * marks_.size() + mark]);
  }

  HmmParameters Model() const {
    const auto has_gap = [](const std::vector<double>& row) {
      return std::ranges::any_of(row, [](double value) { return std::isnan(value); });
    };
    if (has_gap(start_) || has_gap(emission_) || std::ranges::any_of(transition_, has_gap))
      throw FormatError("truncated: some probabilities of this ChromHMM model are missing");
    HmmParameters model{.start = start_, .transition = {transition_.begin(), transition_.end()}};
    Density& density =
        model.density.emplace(Density{.type = Density::Type::kBernoulli, .means = emission_});
    for (const std::string& mark : marks_) {
      if (const size_t id = density.columns.size(); mark.empty() || mark.size() > kMaxNameBytes ||
                                                    mark.find('\n') != std::string::npos ||
                                                    density.columns.Add(mark) != id)
        throw FormatError(fmt::format("the mark {} has no name of its own", Quote(mark)));
    }
    for (size_t state = 1; state <= start_.size(); ++state)
      model.states.Add(letter_ + std::to_string(state));
    return model;
  }

 private:
  void ReadSizes(Cells cells, size_t file_bytes) {
    if (cells.size() < 3 || cells[2].size() != 1 ||
        std::isalpha(static_cast<uint8_t>(cells[2][0])) == 0)
      throw FormatError("a ChromHMM model opens with its states, its marks and a letter", 1);
    const size_t states = 1 + IndexIn(cells[0], 1, kMaxStates);
    marks_.resize(1 + IndexIn(cells[1], 1, kMaxColumns));
    if (states * (states + marks_.size()) > file_bytes)
      throw FormatError("truncated: the file is too short for so many states", 1);
    letter_ = cells[2];
    start_.assign(states, NAN);
    transition_.assign(states, start_);
    emission_.assign(states * marks_.size(), NAN);
  }

  std::string letter_;
  std::vector<std::string> marks_;
  std::vector<double> start_;
  std::vector<std::vector<double>> transition_;
  std::vector<double> emission_;
};

}  // namespace

bool LooksLikeChromHmmModel(std::string_view head) {
  TakeLine(head);
  return head.starts_with("probinit\t");
}

HmmParameters ParseChromHmmModel(std::string_view text) {
  RequireUtf8Text(text);
  Tables tables;
  ForEachRow(text, '\t', [&](Cells cells) { tables.ReadLine(cells, text.size()); });
  HmmParameters model = tables.Model();
  CheckAndNormalise(model);
  return model;
}

}  // namespace latent::formats
