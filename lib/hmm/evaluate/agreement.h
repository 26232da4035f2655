// Compares predicted labels with gold ones, position by position and segment by segment.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/hmm/alphabet.h"

namespace latent::hmm {

// Of positions, or of segments, which are right if both their ends and their label are.
struct Hits {
  double precision() const { return predicted == 0 ? 0 : 1.0 * right / predicted; }
  double recall() const { return gold == 0 ? 0 : 1.0 * right / gold; }
  double f1() const { return right == 0 ? 0 : 2.0 * right / (gold + predicted); }

  uint64_t gold = 0;
  uint64_t predicted = 0;
  uint64_t right = 0;
};

struct AgreementReport {
  struct Label {
    std::string name;
    std::string matched;  // The predicted label that was taken for it, if that has another name.
    Hits positions;
  };
  struct Confusion {
    std::string gold;
    std::string predicted;
    uint64_t count;
  };

  Hits positions;
  Hits segments;
  double adjusted_rand = 0;
  std::optional<Hits> unseen;         // The words that a tagger did not know.
  uint64_t unscored = 0;              // Positions with a prediction, but no gold label.
  std::vector<Label> labels;          // The commonest first,
  std::vector<Confusion> confusions;  // and likewise.
};

class Agreement {
 public:
  // Adds positions that follow the last ones. Too many labels are a FormatError.
  void Add(std::string_view gold, std::string_view predicted, uint64_t count = 1);
  // Ends both segments: a sequence ends, or there is a gap.
  void Break();

  bool shares_a_label() const;

  // With `matches`, predicted labels are first paired off with gold ones so that the most positions
  // agree. Call Break first.
  AgreementReport Report(bool matches) const;

 private:
  using Pair = std::pair<uint32_t, uint32_t>;  // Gold, and predicted.
  struct Counts {
    uint64_t positions = 0;
    uint64_t segments = 0;  // Those with the same ends on both sides.
  };

  std::vector<uint32_t> GoldOfPredicted(bool matches) const;
  double AdjustedRand() const;

  formats::Alphabet gold_;
  formats::Alphabet predicted_;
  std::map<Pair, Counts> pairs_;
  Hits segments_;
  std::optional<Pair> last_;
  bool began_together_ = false;
};

}  // namespace latent::hmm
