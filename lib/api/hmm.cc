#include "lib/api/hmm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "formats/limits.h"
#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/decode/in_memory.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/input/symbol_coder.h"
#include "lib/hmm/files/training_data.h"
#include "lib/hmm/memory_source.h"
#include "lib/hmm/sample/sampler.h"
#include "lib/io/save.h"
#include "lib/parallel/resources.h"

namespace latent {
namespace {

using Values = std::vector<std::vector<hmm::Symbol>>;
using Sequences = hmm::MemorySource::Sequences;

Values Encode(const hmm::SymbolCoder& coder, std::span<const Hmm::Sequence> batch) {
  Values values;
  try {
    for (const Hmm::Sequence& sequence : batch) {
      values.emplace_back().reserve(sequence.size());
      for (const std::string& name : sequence) values.back().push_back(coder.Encode(name));
    }
  } catch (const hmm::BadSymbol& error) {
    throw std::invalid_argument(fmt::format("sequence {}, index {}: {}", values.size() - 1,
                                            values.back().size(), error.what()));
  }
  return values;
}

Sequences Split(hmm::Frames all, const std::vector<size_t>& lengths) {
  hmm::Frames rest = all;
  Sequences sequences;
  for (const size_t length : lengths) {
    if (length > rest.size()) break;
    sequences.push_back(rest.first(length));
    rest = rest.subspan(length);
  }
  if (rest.empty() && sequences.size() == lengths.size()) return sequences;
  throw std::invalid_argument(
      fmt::format("the lengths do not add up to the {} {}", all.size(), hmm::UnitOf(all.width())));
}

void RequireSymbols(const formats::HmmParameters& model) {
  if (model.density) throw std::invalid_argument("the model takes measurements, not symbols");
}

Sequences Split(const Hmm::Numbered& numbered, const formats::HmmParameters& model) {
  RequireSymbols(model);
  const std::vector<hmm::Symbol>& symbols = numbered.symbols;
  if (!symbols.empty() && std::ranges::max(symbols) >= model.symbols.size()) {
    throw std::invalid_argument(fmt::format("there is a symbol {}, but the model's end at {}",
                                            std::ranges::max(symbols), model.symbols.size() - 1));
  }
  return Split(symbols, numbered.lengths);
}

Sequences Split(const Hmm::Measured& measured, const formats::HmmParameters& model) {
  if (!model.density) throw std::invalid_argument("the model takes symbols, not measurements");
  const size_t columns = model.density->columns.size();
  if (measured.columns != columns)
    throw std::invalid_argument(
        fmt::format("a row has {} values, but should have {}", measured.columns, columns));
  const auto frames = hmm::Frames::OfValues({measured.values, measured.rows * columns}, columns);
  if (const auto fault = formats::FindValueFault(model.density->type, frames.bytes(), columns))
    throw std::invalid_argument(
        fmt::format("at [{}, {}]: {}", fault->row, fault->column, fault->cause));
  return Split(frames, measured.lengths);
}

template <size_t kSize>
size_t IndexOf(const std::string& name, const std::array<std::string_view, kSize>& names) {
  const size_t index = std::ranges::find(names, name) - names.begin();
  if (index < kSize) return index;
  throw std::invalid_argument(
      fmt::format("{} is not one of {}", formats::Quote(name), fmt::join(names, ", ")));
}

formats::Alphabet AlphabetOf(const std::vector<std::string>& names, size_t size) {
  if (names.empty()) return formats::Alphabet::Numbers(size);
  formats::Alphabet alphabet;
  for (const std::string& name : names) alphabet.Add(name);
  return alphabet;
}

// Cells that are left over make a last, short row, which the checks refuse.
std::vector<formats::Distribution> Rows(const std::vector<double>& cells, size_t columns) {
  std::vector<formats::Distribution> rows;
  for (size_t first = 0; columns > 0 && first < cells.size(); first += columns) {
    rows.emplace_back(
        std::vector(cells.data() + first, cells.data() + std::min(first + columns, cells.size())));
  }
  return rows;
}

std::vector<double> Cells(const std::vector<formats::Distribution>& rows) {
  if (rows.empty()) return {};
  const size_t columns = rows.front().size();
  parallel::RequireMemory(1.0 * rows.size() * columns * sizeof(double), "a dense model");
  std::vector<double> cells(rows.size() * columns);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const auto [column, value] : rows[row].entries()) cells[row * columns + column] = value;
  }
  return cells;
}

hmm::TrainOptions Converted(const Hmm::TrainOptions& given) {
  const auto& [start, transition, emission] = given.pseudocounts;
  hmm::TrainOptions options{.drawn = {given.drawn.start, given.drawn.transition,
                                      given.drawn.emission, given.drawn.variance},
                            .fixed = {given.fixed.start, given.fixed.transition,
                                      given.fixed.emission, given.fixed.variance},
                            .pseudocounts = {start, transition, emission},
                            .prior = {given.prior.weights, given.prior.sums, given.prior.scatter,
                                      given.prior.scatter_weights},
                            .on_kept = given.on_kept};
  options.states = given.states.value_or(options.states);
  options.restarts = given.restarts.value_or(options.restarts);
  options.iterations = given.iterations.value_or(options.iterations);
  options.tolerance = given.tolerance;
  if (given.covariance)
    options.covariance =
        static_cast<hmm::Covariance>(IndexOf(*given.covariance, hmm::kCovarianceNames));
  options.seed = given.seed.value_or(options.seed);
  if (given.report) options.report = given.report;
  return options;
}

std::string ToJson(const formats::HmmParameters& parameters) {
  std::string json;
  formats::WriteHmmJson(parameters, [&](std::string_view more) { json += more; });
  return json;
}

// An Answer is a Path or Posteriors. There is one for each sequence, unless they are joined.
template <class Answer>
struct Collector final : formats::SequenceWriter {
  static constexpr bool kIsPath = std::is_same_v<Answer, Hmm::Path>;

  explicit Collector(bool joins) : answers(joins ? 1 : 0), is_joined(joins) {}

  void Begin(const formats::SequenceName& /*name*/) override {
    if (!is_joined) answers.emplace_back();
  }
  void Append(std::span<const uint32_t> states, std::span<const float> confidences) override {
    Answer& answer = answers.back();
    answer.states.insert(answer.states.end(), states.begin(), states.end());
    if constexpr (!kIsPath)
      answer.probabilities.insert(answer.probabilities.end(), confidences.begin(),
                                  confidences.end());
  }
  void End(const std::optional<formats::SequenceScores>& scores) override {
    if constexpr (kIsPath) {
      answers.back().log_probability += scores.value().path.value();
    } else {
      answers.back().log_likelihood += scores.value().likelihood;
    }
  }

  std::vector<Answer> answers;
  bool is_joined;
};

}  // namespace

struct Hmm::Impl {
  explicit Impl(formats::HmmParameters parameters) : model(std::move(parameters)) {}

  template <class Answer>
  std::vector<Answer> Decode(std::span<const Sequence> batch, data::Context& context) const {
    RequireSymbols(model.parameters());
    const Values values = Encode(coder, batch);
    return Decode<Answer>({values.begin(), values.end()}, /*joins=*/false, context);
  }

  template <class Answer>
  std::vector<Answer> Decode(Sequences sequences, bool joins, data::Context& context) const {
    hmm::DecodeOptions options{.scores = true, .likelihoods = false};
    size_t length = 1;  // A short batch need not pay for long tables.
    for (const auto sequence : sequences) length += sequence.size();
    options.chunk_size = std::min(options.chunk_size, length);
    hmm::MemorySource source(std::move(sequences));
    Collector<Answer> collector(joins);
    if (joins) collector.answers.front().states.reserve(length);
    (collector.kIsPath ? hmm::DecodePaths : hmm::DecodePosteriors)(model, source, collector,
                                                                   options, context);
    return std::move(collector.answers);
  }

  Smoothed Smooth(const Sequences& sequences, data::Context& context) const {
    Smoothed smoothed;
    smoothed.log_likelihood =
        hmm::Smooth(model.prob_tables(), sequences, smoothed.probabilities, context);
    return smoothed;
  }

  hmm::Model model;
  hmm::SymbolCoder coder = hmm::SymbolCoder::Fixed(model.parameters().symbols);
};

Hmm::Hmm(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

Hmm::Hmm(const std::string& path) {
  io::Context context;
  impl_ = std::make_shared<const Impl>(hmm::LoadHmm(path, context));
}

Hmm Hmm::FromBytes(std::string_view bytes) {
  return Hmm(std::make_shared<const Impl>(hmm::ParseHmm(bytes)));
}

// Only names need the checks of the file format.
Hmm Hmm::FromParameters(const Parameters& parameters) {
  const auto& [start, transition, emission] = parameters.probabilities;
  const size_t symbols = emission.size() / std::max<size_t>(start.size(), 1);
  formats::HmmParameters model{.states = AlphabetOf(parameters.states, start.size()),
                               .symbols = AlphabetOf(parameters.symbols, symbols),
                               .start = start,
                               .transition = Rows(transition, start.size()),
                               .emission = Rows(emission, symbols)};
  model.labels = parameters.labels;
  bool has_names =
      !parameters.states.empty() || !parameters.symbols.empty() || !model.labels.empty();
  if (const std::optional<Density>& density = parameters.density) {
    if (model.symbols.size() > 0)
      throw std::runtime_error("a model of measurements has no symbols");
    formats::RequireWithinLimit(density->columns, "columns", formats::kMaxColumns);
    model.density = {
        static_cast<formats::Density::Type>(IndexOf(density->type, formats::kDensityNames)),
        AlphabetOf(density->names, density->columns),
        density->means,
        density->variances,
        density->is_full,
        density->priors};
    has_names = has_names || !density->names.empty();
  }
  formats::CheckAndNormalise(model);
  if (has_names) return FromBytes(ToJson(model));
  return Hmm(std::make_shared<const Impl>(std::move(model)));
}

// A trained model passes through its file format, which refuses any name that it could not keep.
Hmm Hmm::Train(const std::vector<Sequence>& sequences, const TrainOptions& options,
               Context& context) {
  hmm::TrainOptions settings = Converted(options);
  if (options.init != nullptr) settings.init = options.init->impl_->model.parameters();
  if (settings.init) RequireSymbols(*settings.init);

  formats::Alphabet met;
  const hmm::SymbolCoder coder =
      settings.init ? options.init->impl_->coder : hmm::SymbolCoder::Growing(met);
  const Values values = Encode(coder, sequences);
  hmm::MemorySource source(values);
  hmm::Observations observations(source, coder.alphabet(), source.kInput, context.internal());
  if (!settings.init) hmm::ArrangeSymbols(observations, {.plain = true});
  return FromBytes(ToJson(hmm::TrainBaumWelch(observations, settings, context.internal()).model));
}

Hmm Hmm::TrainNumbered(const Numbered& sequences, const TrainOptions& options, Context& context) {
  if (options.init == nullptr)
    throw std::invalid_argument("numbered symbols need an initial model");
  hmm::TrainOptions settings = Converted(options);
  settings.init = options.init->impl_->model.parameters();
  hmm::MemorySource source(Split(sequences, *settings.init));
  const hmm::Observations observations(source, settings.init->symbols, source.kInput,
                                       context.internal());
  return FromBytes(ToJson(hmm::TrainBaumWelch(observations, settings, context.internal()).model));
}

Hmm Hmm::TrainMeasured(const Measured& sequences, const TrainOptions& options, Context& context) {
  if (options.init == nullptr) throw std::invalid_argument("measurements need an initial model");
  hmm::TrainOptions settings = Converted(options);
  const formats::HmmParameters& initial =
      settings.init.emplace(options.init->impl_->model.parameters());
  hmm::MemorySource source(Split(sequences, initial));
  const formats::Density& density = initial.density.value();
  const hmm::Observations observations(source, density.type, density.columns, source.kInput,
                                       context.internal());
  return FromBytes(ToJson(hmm::TrainBaumWelch(observations, settings, context.internal()).model));
}

Hmm Hmm::TrainTagger(const std::vector<Sequence>& words, const std::vector<Sequence>& tags) {
  if (!std::ranges::equal(words, tags, {}, std::ranges::size, std::ranges::size))
    throw std::invalid_argument("each word needs one tag");
  hmm::TagCounts counts;
  for (size_t sentence = 0; sentence < words.size(); ++sentence, counts.EndSentence()) {
    for (size_t i = 0; i < words[sentence].size(); ++i)
      counts.Add(words[sentence][i], tags[sentence][i]);
  }
  return FromBytes(ToJson(hmm::TrainTagger(counts)));
}

std::string Hmm::ToBytes() const { return ToJson(impl_->model.parameters()); }

void Hmm::Save(const std::string& path) const {
  io::Context context;
  io::Save(path, context, [&](const formats::ByteSink& sink) {
    formats::WriteHmmJson(impl_->model.parameters(), sink);
  });
}

std::vector<std::string> Hmm::States() const { return impl_->model.parameters().states.Names(); }
std::vector<std::string> Hmm::Symbols() const { return impl_->model.parameters().symbols.Names(); }

Hmm::Parameters Hmm::ToParameters() const {
  const formats::HmmParameters& model = impl_->model.parameters();
  Parameters parameters{{model.start.Dense(), Cells(model.transition), Cells(model.emission)},
                        model.states.is_numbers() ? Sequence() : States(),
                        model.symbols.is_numbers() ? Sequence() : Symbols()};
  parameters.labels = model.labels;
  if (const std::optional<formats::Density>& density = model.density) {
    parameters.density = {std::string(formats::kDensityNames[static_cast<size_t>(density->type)]),
                          density->columns.size(),
                          density->columns.is_numbers() ? Sequence() : density->columns.Names(),
                          density->means,
                          density->variances,
                          density->is_full,
                          density->priors};
  }
  return parameters;
}

Hmm::Path Hmm::Decode(const Sequence& symbols) const {
  data::Context context;
  return std::move(impl_->Decode<Path>({&symbols, 1}, context).front());
}

std::vector<Hmm::Path> Hmm::Decode(const std::vector<Sequence>& batch, Context& context) const {
  return impl_->Decode<Path>(batch, context.internal());
}

std::vector<Hmm::Posteriors> Hmm::DecodePosteriors(const std::vector<Sequence>& batch,
                                                   Context& context) const {
  return impl_->Decode<Posteriors>(batch, context.internal());
}

Hmm::Path Hmm::DecodeNumbered(const Numbered& sequences, Context& context) const {
  return std::move(
      impl_->Decode<Path>(Split(sequences, impl_->model.parameters()), true, context.internal())
          .front());
}

Hmm::Posteriors Hmm::DecodeNumberedPosteriors(const Numbered& sequences, Context& context) const {
  return std::move(impl_
                       ->Decode<Posteriors>(Split(sequences, impl_->model.parameters()), true,
                                            context.internal())
                       .front());
}

Hmm::Smoothed Hmm::Smooth(const Numbered& sequences, Context& context) const {
  return impl_->Smooth(Split(sequences, impl_->model.parameters()), context.internal());
}

double Hmm::LogLikelihood(const Numbered& sequences, Context& context) const {
  return hmm::LogLikelihood(impl_->model.prob_tables(), Split(sequences, impl_->model.parameters()),
                            context.internal());
}

Hmm::Path Hmm::DecodeMeasured(const Measured& sequences, Context& context) const {
  return std::move(
      impl_->Decode<Path>(Split(sequences, impl_->model.parameters()), true, context.internal())
          .front());
}

Hmm::Posteriors Hmm::DecodeMeasuredPosteriors(const Measured& sequences, Context& context) const {
  return std::move(impl_
                       ->Decode<Posteriors>(Split(sequences, impl_->model.parameters()), true,
                                            context.internal())
                       .front());
}

Hmm::Smoothed Hmm::SmoothMeasured(const Measured& sequences, Context& context) const {
  return impl_->Smooth(Split(sequences, impl_->model.parameters()), context.internal());
}

double Hmm::LogLikelihoodOfMeasured(const Measured& sequences, Context& context) const {
  return hmm::LogLikelihood(impl_->model.prob_tables(), Split(sequences, impl_->model.parameters()),
                            context.internal());
}

Hmm::Sample Hmm::Draw(uint64_t length, uint64_t seed, Context& context) const {
  parallel::RequireMemory((1.0 + impl_->model.width()) * length * sizeof(hmm::Word), "the sample");
  Sample sample;
  const auto append = [&](const formats::Piece& /*piece*/, hmm::Frames frames, auto states) {
    if (frames.width() == 1)
      sample.symbols.insert(sample.symbols.end(), frames.words().begin(), frames.words().end());
    for (size_t frame = 0; frame < frames.size(); ++frame) {
      for (size_t column = 0; column < frames.columns(); ++column)
        sample.values.push_back(frames.Value(frame, column));
    }
    sample.states.insert(sample.states.end(), states.begin(), states.end());
  };
  hmm::SampleSequences(impl_->model.parameters(), {.length = length, .seed = seed}, append,
                       context.internal());
  return sample;
}

}  // namespace latent
