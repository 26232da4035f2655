// latent._core's hidden Markov models, on which latent.hmm is built.
#include "lib/api/hmm.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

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

template <class T>
std::vector<T> Copy(const Vector<T>& values) {
  return {values.data(), values.data() + values.size()};
}

// hmmlearn names the tables by their first letters.
Hmm::Parts PartsOf(std::string_view letters) {
  const auto has = [&](char letter) { return letters.find(letter) != letters.npos; };
  return {has('s'), has('t'), has('e')};
}

void BindTraining(nb::module_& module) {
  nb::class_<Options>(module, "HmmOptions")
      .def(nb::init())
      .def_rw("iterations", &Options::iterations)
      .def_rw("tolerance", &Options::tolerance)
      .def_rw("seed", &Options::seed)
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

Hmm FromTables(const Doubles& start, const Doubles& transition, const Doubles& emission,
               const Names& states, const Names& symbols) {
  return Unlocked([&] {
    return Hmm::FromParameters({{Copy(start), Copy(transition), Copy(emission)}, states, symbols});
  });
}

auto ToTables(const Hmm& model) {
  auto [tables, states, symbols] = Unlocked([&] { return model.ToParameters(); });
  const size_t rows = tables.start.size();
  const size_t columns = tables.emission.size() / rows;
  return std::tuple(ToVector(std::move(tables.start)), ToMatrix(std::move(tables.transition), rows),
                    ToMatrix(std::move(tables.emission), columns), states, symbols);
}

Hmm Train(const Hmm& init, const Numbered& sequences, Options options, const Job& job) {
  options.init = &init;
  return job.Run([&](Context& context) { return Hmm::TrainNumbered(sequences, options, context); });
}

auto Viterbi(const Hmm& model, const Numbered& sequences, const Job& job) {
  Hmm::Path path =
      job.Run([&](Context& context) { return model.DecodeNumbered(sequences, context); });
  return std::pair(path.log_probability, ToVector(std::move(path.states)));
}

auto BestStates(const Hmm& model, const Numbered& sequences, const Job& job) {
  Hmm::Posteriors best =
      job.Run([&](Context& context) { return model.DecodeNumberedPosteriors(sequences, context); });
  return std::pair(best.log_likelihood, ToVector(std::move(best.states)));
}

auto Smooth(const Hmm& model, const Numbered& sequences, const Job& job) {
  Hmm::Smoothed smoothed =
      job.Run([&](Context& context) { return model.Smooth(sequences, context); });
  return std::pair(smoothed.log_likelihood, ToVector(std::move(smoothed.probabilities)));
}

double LogLikelihood(const Hmm& model, const Numbered& sequences, const Job& job) {
  return job.Run([&](Context& context) { return model.LogLikelihood(sequences, context); });
}

auto Draw(const Hmm& model, uint64_t length, uint64_t seed, const Job& job) {
  Hmm::Sample sample = job.Run([&](Context& context) { return model.Draw(length, seed, context); });
  return std::pair(ToVector(std::move(sample.symbols)), ToVector(std::move(sample.states)));
}

}  // namespace

void BindHmm(nb::module_& module) {
  BindTraining(module);
  nb::class_<Numbered>(module, "Numbered")
      .def("__init__",
           [](Numbered* sequences, const Vector<uint32_t>& symbols, const Vector<size_t>& lengths) {
             new (sequences) Numbered{Copy(symbols), Copy(lengths)};
           });
  nb::class_<Hmm>(module, "Hmm")
      .def_static("load",
                  [](const Path& path) { return Unlocked([&] { return Hmm(FileName(path)); }); })
      .def_static("from_tables", &FromTables)
      .def("save", [](const Hmm& model,
                      const Path& path) { Unlocked([&] { model.Save(FileName(path)); }); })
      .def("tables", &ToTables)
      .def("train", &Train)
      .def("viterbi", &Viterbi)
      .def("best_states", &BestStates)
      .def("smooth", &Smooth)
      .def("log_likelihood", &LogLikelihood)
      .def("draw", &Draw);
}

}  // namespace latent::python
