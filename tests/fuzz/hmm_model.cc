// Hidden Markov models as JSON and as the files of Mahout and ChromHMM. A model that opens is
// written as JSON that gives the same model, and decodes a sequence.
#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/hmm/chromhmm_model.h"
#include "formats/hmm/hmm_json.h"
#include "formats/hmm/mahout_model.h"
#include "lib/hmm/forward_backward/likelihood.h"
#include "lib/hmm/viterbi/online_viterbi.h"
#include "lib/hmm/viterbi/score_tables.h"
#include "tests/fuzz/harness.h"

namespace latent::fuzz {
namespace {

void ExpectRoundTrip(const formats::HmmParameters& model) {
  std::string json;
  formats::WriteHmmJson(model, Into(json));
  const formats::HmmParameters again = formats::ParseHmmJson(json);
  Expect(again.start == model.start && again.transition == model.transition &&
         again.emission == model.emission && again.labels == model.labels);
  if (model.density) {
    const formats::Density& density = again.density.value();
    Expect(density.means == model.density->means && density.variances == model.density->variances &&
           density.priors == model.density->priors);
  }
  Expect(std::ranges::equal(again.states.Names(), model.states.Names()) &&
         std::ranges::equal(again.symbols.Names(), model.symbols.Names()));
}

void ExpectPossiblePath(const formats::HmmParameters& parameters, Dice& dice) {
  std::vector<hmm::Symbol> symbols(dice.Roll(12));
  for (hmm::Symbol& symbol : symbols) symbol = dice.Roll(parameters.symbols.size()) - 1;
  std::vector<hmm::State> path;
  const auto sink = [&](std::span<const hmm::State> states) {
    path.insert(path.end(), states.begin(), states.end());
  };

  const hmm::ScoreTables model(parameters);
  hmm::OnlineViterbi viterbi(model, 16, "");
  const auto rest = std::span(symbols).subspan(1);
  if (!viterbi.Start(symbols) || viterbi.Finish(rest, sink) < rest.size()) return;
  Expect(path.size() == symbols.size());
  for (size_t i = 0; i < path.size(); ++i) {
    Expect((i == 0 ? parameters.start : parameters.transition[path[i - 1]])[path[i]] > 0);
    Expect(parameters.emission[path[i]][symbols[i]] > 0);
  }
}

void ExpectSoundLikelihood(const formats::HmmParameters& parameters, Dice& dice) {
  const size_t columns = parameters.density.value().columns.size();
  std::vector<double> values(dice.Roll(3) * columns);
  for (double& value : values) value = dice.Roll(2) - 1;
  const hmm::Frames frames = hmm::Frames::OfValues(values, columns);
  const hmm::ScoreTables scores(parameters);
  hmm::OnlineViterbi viterbi(scores, 16, "");
  if (viterbi.Start(frames)) viterbi.Finish(frames.subspan(1), [](auto /*states*/) {});
  const hmm::ProbTables tables(parameters);
  hmm::Likelihood likelihood(tables);
  likelihood.Extend(frames);
  Expect(!std::isnan(likelihood.Finish()));
}

}  // namespace

void HmmModel(std::string_view bytes) {
  const auto model = Outcome([&] {
    if (formats::LooksLikeChromHmmModel(bytes)) return formats::ParseChromHmmModel(bytes);
    return formats::LooksLikeMahoutModel(bytes) ? formats::ParseMahoutModel(bytes)
                                                : formats::ParseHmmJson(bytes);
  });
  // hmm-viterbi, too, asks before it builds the tables.
  if (!model || hmm::ScoreTables::BytesNeeded(*model) > (model->density ? 9U : 1U) << 20) return;
  ExpectRoundTrip(*model);
  Dice dice(bytes);
  (model->density ? ExpectSoundLikelihood : ExpectPossiblePath)(*model, dice);
}

}  // namespace latent::fuzz
