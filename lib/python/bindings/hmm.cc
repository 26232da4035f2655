// latent._core's hidden Markov models, on which latent.hmm is built.
#include "lib/api/hmm.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>

#include "lib/python/bindings/array.h"
#include "lib/python/bindings/job.h"
#include "lib/python/bindings/module.h"
#include "lib/python/bindings/path.h"

namespace latent::python {
namespace {

using Doubles = Vector<double>;
using Names = std::vector<std::string>;
using Numbered = Hmm::Numbered;
using Options = Hmm::TrainOptions;

constexpr const char* kCategorical = "categorical";

template <class T>
std::vector<T> Copy(const Vector<T>& values) {
  return {values.data(), values.data() + values.size()};
}

using Matrix = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

// The array keeps the values alive.
struct Rows {
  Matrix array;
  Hmm::Measured measured;
};

// hmmlearn names the tables by their first letters: emission, means, lambdas and covariances.
Hmm::Parts PartsOf(std::string_view letters) {
  const auto has = [&](char letter) { return letters.find(letter) != letters.npos; };
  return {has('s'), has('t'), has('e') || has('m') || has('l'), has('c')};
}

void BindTraining(nb::module_& module) {
  nb::class_<Options>(module, "HmmOptions")
      .def(nb::init())
      .def_rw("iterations", &Options::iterations)
      .def_rw("tolerance", &Options::tolerance)
      .def_rw("seed", &Options::seed)
      .def_rw("covariance", &Options::covariance)
      .def("set_prior",
           [](Options& options, const Doubles& weights, const Doubles& sums, const Doubles& scatter,
              const Doubles& scatter_weights) {
             options.prior = {Copy(weights), Copy(sums), Copy(scatter), Copy(scatter_weights)};
           })
      .def("set_report", CallbackSetter(&Options::report))
      .def("set_on_kept", CallbackSetter(&Options::on_kept))
      .def("choose",
           [](Options& options, std::string_view drawn, std::string_view fixed) {
             options.drawn = PartsOf(drawn);
             options.fixed = PartsOf(fixed);
           })
      .def("set_pseudocounts", [](Options& options, const Doubles& start, const Doubles& transition,
                                  const Doubles& emission) {
        options.pseudocounts = {Copy(start), Copy(transition), Copy(emission)};
      });
}

// A model of symbols has the type "categorical", and their emission in place of means.
Hmm FromTables(const std::string& type, const Doubles& start, const Doubles& transition,
               const Doubles& means, const Doubles& variances, bool is_full, const Names& states,
               const Names& labels, const Names& columns) {
  return Unlocked([&] {
    Hmm::Parameters parameters{
        .probabilities = {Copy(start), Copy(transition)}, .states = states, .labels = labels};
    if (type == kCategorical) {
      parameters.probabilities.emission = Copy(means);
      parameters.symbols = columns;
    } else {
      parameters.density = {type,
                            means.size() / std::max<size_t>(start.size(), 1),
                            columns,
                            Copy(means),
                            Copy(variances),
                            is_full};
    }
    return Hmm::FromParameters(parameters);
  });
}

// What FromTables takes.
auto ToTables(const Hmm& model) {
  auto [tables, states, symbols, measured, labels] = Unlocked([&] { return model.ToParameters(); });
  Hmm::Density density = measured.value_or(
      Hmm::Density{.type = kCategorical, .names = symbols, .means = std::move(tables.emission)});
  return std::tuple(density.type, ToVector(std::move(tables.start)),
                    ToVector(std::move(tables.transition)), ToVector(std::move(density.means)),
                    ToVector(std::move(density.variances)), density.is_full, states, labels,
                    density.names);
}

auto Draw(const Hmm& model, uint64_t length, uint64_t seed, const Job& job) {
  Hmm::Sample sample = job.Run([&](Context& context) { return model.Draw(length, seed, context); });
  sample.values.insert(sample.values.end(), sample.symbols.begin(), sample.symbols.end());
  return std::pair(ToVector(std::move(sample.values)), ToVector(std::move(sample.states)));
}

const Numbered& Inside(const Numbered& sequences) { return sequences; }
const Hmm::Measured& Inside(const Rows& sequences) { return sequences.measured; }

// The methods that take sequences have an overload for each kind.
template <class Sequences, auto kTrain, auto kDecode, auto kDecodePosteriors, auto kSmooth,
          auto kLogLikelihood>
void BindInference(nb::class_<Hmm>& type) {
  static constexpr auto kCall = [](auto method, const Hmm& model, const Sequences& sequences,
                                   const Job& job) {
    return job.Run([&](Context& context) { return (model.*method)(Inside(sequences), context); });
  };
  type.def("train",
           [](const Hmm& init, const Sequences& sequences, Options options, const Job& job) {
             options.init = &init;
             return job.Run(
                 [&](Context& context) { return kTrain(Inside(sequences), options, context); });
           })
      .def("viterbi",
           [](const Hmm& model, const Sequences& sequences, const Job& job) {
             Hmm::Path path = kCall(kDecode, model, sequences, job);
             return std::pair(path.log_probability, ToVector(std::move(path.states)));
           })
      .def("best_states",
           [](const Hmm& model, const Sequences& sequences, const Job& job) {
             Hmm::Posteriors best = kCall(kDecodePosteriors, model, sequences, job);
             return std::pair(best.log_likelihood, ToVector(std::move(best.states)));
           })
      .def("smooth",
           [](const Hmm& model, const Sequences& sequences, const Job& job) {
             Hmm::Smoothed smoothed = kCall(kSmooth, model, sequences, job);
             return std::pair(smoothed.log_likelihood, ToVector(std::move(smoothed.probabilities)));
           })
      .def("log_likelihood", [](const Hmm& model, const Sequences& sequences, const Job& job) {
        return kCall(kLogLikelihood, model, sequences, job);
      });
}

}  // namespace

void BindHmm(nb::module_& module) {
  BindTraining(module);
  nb::class_<Numbered>(module, "Numbered")
      .def("__init__",
           [](Numbered* sequences, const Vector<uint32_t>& symbols, const Vector<size_t>& lengths) {
             new (sequences) Numbered{Copy(symbols), Copy(lengths)};
           });
  nb::class_<Rows>(module, "Measured")
      .def("__init__", [](Rows* rows, const Matrix& values, const Vector<size_t>& lengths) {
        new (rows) Rows{values, {values.data(), values.shape(0), values.shape(1), Copy(lengths)}};
      });
  nb::class_<Hmm> type(module, "Hmm");
  type.def_static("load",
                  [](const Path& path) { return Unlocked([&] { return Hmm(FileName(path)); }); })
      .def_static("from_tables", &FromTables)
      .def("save", [](const Hmm& model,
                      const Path& path) { Unlocked([&] { model.Save(FileName(path)); }); })
      .def("tables", &ToTables)
      .def("draw", &Draw);
  BindInference<Numbered, &Hmm::TrainNumbered, &Hmm::DecodeNumbered, &Hmm::DecodeNumberedPosteriors,
                &Hmm::Smooth, &Hmm::LogLikelihood>(type);
  BindInference<Rows, &Hmm::TrainMeasured, &Hmm::DecodeMeasured, &Hmm::DecodeMeasuredPosteriors,
                &Hmm::SmoothMeasured, &Hmm::LogLikelihoodOfMeasured>(type);
}

}  // namespace latent::python
