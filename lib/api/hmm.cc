#include "lib/api/hmm.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "lib/hmm/decode/decoders.h"
#include "lib/hmm/files/hmm_file.h"
#include "lib/hmm/files/symbol_coder.h"
#include "lib/hmm/files/training_data.h"
#include "lib/hmm/memory_source.h"
#include "lib/io/output.h"

namespace latent {
namespace {

using Values = std::vector<std::vector<hmm::Symbol>>;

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

std::string ToJson(const formats::HmmParameters& parameters) {
  std::string json;
  formats::WriteHmmJson(parameters, [&](std::string_view more) { json += more; });
  return json;
}

// An Answer is a Path or Posteriors.
template <class Answer>
struct Collector final : formats::SequenceWriter {
  static constexpr bool kIsPath = std::is_same_v<Answer, Hmm::Path>;

  void Begin(const formats::SequenceName& /*name*/) override { answers.emplace_back(); }
  void Append(std::span<const uint32_t> states, std::span<const float> confidences) override {
    Answer& answer = answers.back();
    answer.states.insert(answer.states.end(), states.begin(), states.end());
    if constexpr (!kIsPath)
      answer.probabilities.insert(answer.probabilities.end(), confidences.begin(),
                                  confidences.end());
  }
  void End(const std::optional<formats::SequenceScores>& scores) override {
    if constexpr (kIsPath) {
      answers.back().log_probability = scores.value().path.value();
    } else {
      answers.back().log_likelihood = scores.value().likelihood;
    }
  }

  std::vector<Answer> answers;
};

}  // namespace

struct Hmm::Impl {
  explicit Impl(formats::HmmParameters parameters) : model(std::move(parameters)) {}

  template <class Answer>
  std::vector<Answer> Decode(std::span<const Sequence> batch, data::Context& context) const {
    const Values values = Encode(coder, batch);
    hmm::DecodeOptions options{.scores = true, .likelihoods = false};
    size_t length = 1;  // A short batch need not pay for long tables.
    for (const Sequence& sequence : batch) length += sequence.size();
    options.chunk_size = std::min(options.chunk_size, length);
    hmm::MemorySource source(values);
    Collector<Answer> collector;
    (collector.kIsPath ? hmm::DecodePaths : hmm::DecodePosteriors)(model, source, collector,
                                                                   options, context);
    return std::move(collector.answers);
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

// A trained model passes through its file format, which refuses any name that it could not keep.
Hmm Hmm::Train(const std::vector<Sequence>& sequences, const TrainOptions& options,
               Context& context) {
  hmm::TrainOptions settings;
  settings.states = options.states.value_or(settings.states);
  settings.restarts = options.restarts.value_or(settings.restarts);
  settings.iterations = options.iterations.value_or(settings.iterations);
  settings.tolerance = options.tolerance.value_or(settings.tolerance);
  settings.seed = options.seed.value_or(settings.seed);
  if (options.init != nullptr) settings.init = options.init->impl_->model.parameters();

  formats::Alphabet met;
  const hmm::SymbolCoder coder =
      settings.init ? options.init->impl_->coder : hmm::SymbolCoder::Growing(met);
  const Values values = Encode(coder, sequences);
  hmm::MemorySource source(values);
  hmm::Observations observations(source, coder.alphabet(), source.kInput, context.internal());
  if (!settings.init) hmm::ArrangeSymbols(observations, {.plain = true});
  return FromBytes(ToJson(hmm::TrainBaumWelch(observations, settings, context.internal())));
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
  io::Output out(path, context);
  formats::WriteHmmJson(impl_->model.parameters(), out.sink());
  out.Commit();
}

std::vector<std::string> Hmm::States() const { return impl_->model.parameters().states.Names(); }
std::vector<std::string> Hmm::Symbols() const { return impl_->model.parameters().symbols.Names(); }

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

}  // namespace latent
