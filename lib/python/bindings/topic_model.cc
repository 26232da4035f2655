// latent._core's topic models, on which LdaMulticore and LatentDirichletAllocation are built.
#include "lib/api/topic_model.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "lib/python/bindings/array.h"
#include "lib/python/bindings/job.h"
#include "lib/python/bindings/module.h"
#include "lib/python/bindings/path.h"

namespace latent::python {
namespace {

using namespace nb::literals;
using Corpus = TopicModel::Corpus;
using Options = TopicModel::TrainOptions;

// gensim also takes ids that are floats.
TopicModel::Entry EntryOf(double term, double weight) {
  if (!(term >= 0 && term <= UINT32_MAX && term == std::floor(term)))
    throw std::invalid_argument("the id of a term must be a whole number, from 0");
  return {static_cast<uint32_t>(term), static_cast<float>(weight)};
}

TopicModel::Bag BagOf(nb::handle document) {
  TopicModel::Bag bag;
  for (const nb::handle item : document) {
    std::pair<double, double> pair;
    if (!nb::try_cast(item, pair))
      throw nb::type_error("a document must be a list of (id, count) pairs, as doc2bow gives");
    bag.push_back(EntryOf(pair.first, pair.second));
  }
  return bag;
}

Corpus FromBags(const nb::iterable& documents) {
  Corpus corpus;
  nb::iterator document = nb::iter(documents);
  Locked([&] {
    for (; document != nb::iterator::sentinel(); ++document) corpus.Add(BagOf(*document));
  });
  return corpus;
}

// The corpus reads the three arrays of a CSR matrix in place.
template <class Index, class Weight>
Corpus FromRows(const Vector<Index>& row_starts, const Vector<Index>& row_terms,
                const Vector<Weight>& row_weights, uint32_t columns, const Job& job) {
  const auto entries = static_cast<int64_t>(std::min(row_terms.size(), row_weights.size()));
  const auto read = [starts = row_starts.data(), terms = row_terms.data(),
                     weights = row_weights.data(), entries](size_t row) {
    const int64_t begin = starts[row];
    const int64_t end = starts[row + 1];
    if (begin < 0 || begin > end || end > entries)
      throw std::invalid_argument("the sparse matrix is damaged");
    TopicModel::Bag bag(end - begin);
    for (int64_t i = begin; i < end; ++i) {
      const uint64_t term = std::min<uint64_t>(terms[i], UINT32_MAX);
      bag[i - begin] = {static_cast<uint32_t>(term), static_cast<float>(weights[i])};
    }
    return bag;
  };
  const size_t rows = std::max<size_t>(row_starts.size(), 1) - 1;
  return job.Run([&](Context& context) { return Corpus(columns, rows, read, context); });
}

// The corpus keeps its arrays alive, which it could not do for converted copies of them.
template <class Index, class... Weights>
void BindRows(nb::class_<Corpus>& corpus) {
  (corpus.def_static("from_rows", &FromRows<Index, Weights>, "starts"_a.noconvert(),
                     "terms"_a.noconvert(), "weights"_a.noconvert(), "columns"_a, "job"_a,
                     nb::keep_alive<0, 1>(), nb::keep_alive<0, 2>(), nb::keep_alive<0, 3>()),
   ...);
}

void BindCorpus(nb::module_& module) {
  nb::class_<Corpus> corpus(module, "Corpus");
  corpus.def_static("from_bags", &FromBags)
      .def_static(
          "read",
          [](const Path& path, const Job& job) {
            return job.Run([&](Context& context) { return Corpus(FileName(path), context); });
          })
      .def_prop_ro("documents", &Corpus::Documents)
      .def_prop_ro("tokens", &Corpus::Tokens);
  BindRows<int32_t, double, float, int64_t, int32_t>(corpus);
  BindRows<int64_t, double, float, int64_t, int32_t>(corpus);
}

void BindOptions(nb::module_& module) {
  using Step = TopicModel::Step;
  nb::class_<Step>(module, "TopicStep", "Valid only during the call that gets it.")
      .def_ro("number", &Step::number)
      .def_ro("passes", &Step::passes)
      .def("perplexity", [](const Step& step) { return Unlocked(step.perplexity); });
  nb::class_<Options>(module, "TopicOptions")
      .def(nb::init())
      .def_rw("topics", &Options::topics)
      .def_rw("gibbs", &Options::gibbs)
      .def_rw("passes", &Options::passes)
      .def_rw("chunksize", &Options::chunksize)
      .def_rw("sweeps", &Options::sweeps)
      .def_rw("iterations", &Options::iterations)
      .def_rw("gamma_threshold", &Options::gamma_threshold)
      .def_rw("decay", &Options::decay)
      .def_rw("offset", &Options::offset)
      .def_rw("eta", &Options::eta)
      .def_rw("alpha", &Options::alpha)
      .def_rw("learn_alpha", &Options::learn_alpha)
      .def_rw("learn_eta", &Options::learn_eta)
      .def_rw("seed", &Options::seed)
      .def_rw("symmetric_alpha", &Options::symmetric_alpha)
      .def_rw("asymmetric_alpha", &Options::asymmetric_alpha)
      .def_rw("batch", &Options::batch)
      .def_rw("allow_repeats", &Options::allow_repeats)
      .def("set_after_step", CallbackSetter(&Options::after_step));
}

// Training takes the documents, and leaves the corpus empty.
TopicModel Train(Corpus& corpus, const std::vector<std::string>& words, const Options& options,
                 const Job& job) {
  return job.Run([&](Context& context) {
    return TopicModel::Train(std::exchange(corpus, Corpus()), words, options, context);
  });
}

TopicModel Update(const TopicModel& model, Corpus& corpus, const Options& options, const Job& job) {
  return job.Run([&](Context& context) {
    return model.Update(std::exchange(corpus, Corpus()), options, context);
  });
}

auto Gamma(const TopicModel& model, const Corpus& corpus, const Job& job, size_t first,
           std::optional<size_t> count) {
  return ToMatrix(job.Run([&](Context& context) {
    return model.Gamma(corpus, context, first, count.value_or(corpus.Documents()));
  }),
                  model.Alpha().size());
}

auto Assign(const TopicModel& model, const nb::iterable& document) {
  const TopicModel::Bag bag = BagOf(document);
  auto [terms, tokens] = Unlocked([&] { return model.Assign(bag); });
  return std::pair(std::move(terms), ToMatrix(std::move(tokens), model.Alpha().size()));
}

std::pair<double, double> Bound(const TopicModel& model, const Corpus& corpus, const Job& job) {
  const auto [documents, topics] =
      job.Run([&](Context& context) { return model.VariationalBound(corpus, context); });
  return {documents, topics};
}

}  // namespace

void BindTopicModel(nb::module_& module) {
  BindCorpus(module);
  BindOptions(module);
  nb::class_<TopicModel>(module, "TopicModel")
      .def_static(
          "load",
          [](const Path& path) { return Unlocked([&] { return TopicModel(FileName(path)); }); })
      .def_static("train", &Train)
      .def("update", &Update)
      .def("save", [](const TopicModel& model,
                      const Path& path) { Unlocked([&] { model.Save(FileName(path)); }); })
      .def("to_bytes",
           [](const TopicModel& model) {
             const std::string bytes = Unlocked([&] { return model.ToBytes(); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def_static("from_bytes",
                  [](const nb::bytes& bytes) {
                    return TopicModel::FromBytes({bytes.c_str(), bytes.size()});
                  })
      .def_prop_ro("words", &TopicModel::Words)
      .def("with_words", &TopicModel::WithWords)
      .def_prop_ro("has_text_rules", &TopicModel::HasTextRules)
      .def("count",
           [](const TopicModel& model, const std::string& text) {
             std::vector<std::pair<uint32_t, uint64_t>> bag;
             for (const auto [term, weight] : model.Count(text)) bag.emplace_back(term, weight);
             return bag;
           })
      .def_prop_ro("terms", &TopicModel::Terms)
      .def_prop_ro("updates", &TopicModel::Updates)
      .def_prop_ro("alpha", &TopicModel::Alpha)
      .def_prop_ro("eta", &TopicModel::Eta)
      .def("get_lambda",
           [](const TopicModel& model) {
             return ToMatrix(Unlocked([&] { return model.Lambda(); }), model.Terms());
           })
      .def("gamma", &Gamma, "corpus"_a, "job"_a, "first"_a = 0, "count"_a = nb::none())
      .def("assign", &Assign)
      .def("bound", &Bound);
}

}  // namespace latent::python
