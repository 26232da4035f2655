#include "lib/api/hmm.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "lib/hmm/decode/plan.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/symbol_coder.h"
#include "lib/hmm/viterbi/online_viterbi.h"
#include "lib/hmm/viterbi/score_tables.h"

namespace latent {
namespace {

std::vector<std::string> NamesOf(const formats::Alphabet& alphabet) {
  return {alphabet.names().begin(), alphabet.names().end()};
}

std::vector<hmm::Symbol> Encode(const hmm::SymbolCoder& coder, std::span<const std::string> names) {
  std::vector<hmm::Symbol> symbols;
  symbols.reserve(names.size());
  try {
    for (const std::string& name : names) symbols.push_back(coder.Encode(name));
  } catch (const hmm::BadSymbol& error) {
    throw std::invalid_argument(fmt::format("index {}: {}", symbols.size(), error.what()));
  }
  return symbols;
}

}  // namespace

struct Hmm::Impl {
  explicit Impl(const std::string& path)
      : parameters(hmm::LoadHmm(path)),
        coder(hmm::SymbolCoder::Fixed(parameters.symbols)),
        model(parameters) {}

  formats::HmmParameters parameters;
  hmm::SymbolCoder coder;
  hmm::ScoreTables model;
};

Hmm::Hmm(const std::string& path) : impl_(std::make_shared<const Impl>(path)) {}

std::vector<std::string> Hmm::States() const { return NamesOf(impl_->parameters.states); }
std::vector<std::string> Hmm::Symbols() const { return NamesOf(impl_->parameters.symbols); }

Hmm::Path Hmm::Decode(const std::vector<std::string>& symbols) const {
  Path path{};
  if (symbols.empty()) return path;
  const std::vector<hmm::Symbol> values = Encode(impl_->coder, symbols);
  path.states.reserve(values.size());
  const auto keep = [&path](std::span<const hmm::State> states) {
    path.states.insert(path.states.end(), states.begin(), states.end());
  };

  const size_t block = std::min(values.size(), hmm::FastestBlock(impl_->model.states));
  hmm::OnlineViterbi viterbi(impl_->model, block, /*temp_dir=*/"");
  const size_t possible =
      viterbi.Start(values.front()) ? 1 + viterbi.Finish(std::span(values).subspan(1), keep) : 0;
  if (possible < values.size()) {
    throw std::domain_error(
        fmt::format("index {}: no path through the model produces this symbol here", possible));
  }
  path.log_probability = hmm::LogProbability(hmm::BestScore(viterbi.scores()));
  return path;
}

}  // namespace latent
