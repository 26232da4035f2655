// FastTextModel, with answers in the shapes that fastText's package gives them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <array>

#include "lib/api/fasttext_model.h"
#include "lib/python/bindings/array.h"
#include "lib/python/bindings/job.h"
#include "lib/python/bindings/module.h"
#include "lib/python/bindings/path.h"
#include "lib/python/bindings/str_view.h"

namespace latent::python {
namespace {

using namespace nb::literals;
using Scores = std::vector<Classifier::Score>;
using Matrix = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using Strings = nb::typed<nb::list, nb::str>;
using Evaluation = FastTextModel::Evaluation;

// The UTF-8 of a str, which keeps it, or the bytes of a bytes object.
std::string_view BytesOf(nb::handle text) {
  if (nb::bytes bytes; nb::try_cast(text, bytes)) return {bytes.c_str(), bytes.size()};
  if (std::string_view view; nb::try_cast(text, view)) return view;
  throw nb::type_error("expected a str without lone surrogates");
}

// `errors` names Python's handler for bytes that are not UTF-8.
nb::str Decoded(std::string_view text, const char* errors) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), errors);
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

Strings AllDecoded(const auto& texts, const char* errors) {
  Strings decoded;
  for (const std::string_view text : texts) decoded.append(Decoded(text, errors));
  return decoded;
}

auto TextsAndCounts(const std::vector<FastTextModel::Entry>& entries, const char* errors) {
  Strings texts;
  std::vector<int64_t> counts;
  for (const auto& [text, count] : entries) {
    texts.append(Decoded(text, errors));
    counts.push_back(count);
  }
  return std::pair(texts, ToVector(std::move(counts)));
}

auto CosinesAndWords(const std::vector<FastTextModel::Neighbour>& neighbours, const char* errors) {
  std::vector<std::pair<float, nb::str>> pairs;
  pairs.reserve(neighbours.size());
  for (const auto& [cosine, word] : neighbours) pairs.emplace_back(cosine, Decoded(word, errors));
  return pairs;
}

size_t CountOf(int64_t k) {
  if (k < -1 || k == 0) throw nb::value_error("k must be at least 1, or -1 for all");
  return static_cast<size_t>(k);
}

// Appends as much of the text as fastText reads, and returns whether the word </s> ended it.
bool AppendExample(const StrView& text, bool is_line, std::string& bytes) {
  const size_t start = bytes.size();
  text.AppendUtf8(bytes);
  const std::string_view whole = std::string_view(bytes).substr(start);
  if (is_line && whole.find('\n') != whole.npos)
    throw nb::value_error("predict processes one line at a time (remove '\\n')");
  const size_t size = FastTextModel::BeforeEndToken(whole).size();
  bytes.resize(start + size);
  return size < whole.size();
}

// Lists of labels cannot form cycles, and looking for some takes longer than making them.
class CollectorPause {
 public:
  CollectorPause() = default;
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_on_) PyGC_Enable();
  }

 private:
  bool was_on_ = PyGC_Disable() != 0;
};

// A model, and its labels as Python's strings, which every answer shares.
class Model {
 public:
  explicit Model(FastTextModel model) : model_(std::move(model)) {
    for (const FastTextModel::Entry& label : model_.Labels()) {
      PyObject* name = PyUnicode_DecodeUTF8(label.text.data(), std::ssize(label.text), nullptr);
      if (name == nullptr) PyErr_Clear();
      labels_.push_back({label.text, nb::steal(name)});
    }
  }

  const FastTextModel* operator->() const { return &model_; }

  auto Predict(nb::handle text, int64_t k, float threshold, const char* errors, bool ended) const {
    const StrView view(text);
    const size_t count = CountOf(k);
    const Scores scores = Unlocked([&] {
      std::string line;
      ended |= AppendExample(view, /*is_line=*/false, line);
      return ended ? model_.classifier().Rank(line, count, threshold)
                   : model_.RankUnended(line, count, threshold);
    });
    auto labels =
        nb::steal<nb::typed<nb::tuple, nb::str, nb::ellipsis>>(PyTuple_New(std::ssize(scores)));
    if (!labels.is_valid()) throw nb::python_error();
    std::vector<double> probabilities(scores.size());
    for (size_t i = 0; i < scores.size(); ++i) {
      PyTuple_SetItem(labels.ptr(), i, Label(scores[i].label, errors).release().ptr());
      probabilities[i] = scores[i].probability;
    }
    return std::pair(labels, ToVector(std::move(probabilities)));
  }

  // Returns the labels of each text, and all their probabilities in a row. The texts are a tuple,
  // which no other thread can change. Unless they `are_lines`, a line feed counts as a space.
  auto PredictAll(const nb::typed<nb::tuple, nb::str, nb::ellipsis>& texts, bool are_lines,
                  int64_t k, float threshold, const std::vector<double>& cutoffs,
                  const char* errors, const Job& job) const {
    const std::vector<Scores> all = RankAll(texts, are_lines, CountOf(k), threshold, cutoffs, job);
    const CollectorPause pause;
    nb::typed<nb::list, Strings> labels;
    std::vector<float> probabilities;
    for (const Scores& scores : all) {
      nb::list names;
      for (const auto& [label, probability] : scores) {
        names.append(Label(label, errors));
        probabilities.push_back(probability);
      }
      labels.append(names);
    }
    return std::pair(labels, ToVector(std::move(probabilities)));
  }

 private:
  struct LabelName {
    std::string_view bytes;
    nb::object decoded;  // Null unless the bytes are UTF-8.
  };

  nb::object Label(uint32_t label, const char* errors) const {
    const LabelName& name = labels_[label];
    return name.decoded.is_valid() ? name.decoded : Decoded(name.bytes, errors);
  }

  std::vector<Scores> RankAll(const nb::tuple& texts, bool are_lines, size_t k, float threshold,
                              const std::vector<double>& cutoffs, const Job& job) const {
    const Classifier& classifier = model_.classifier();
    const std::vector<StrView> all(texts.begin(), texts.end());
    const auto read = [&](size_t i, std::string& bytes) {
      AppendExample(all[i], are_lines, bytes);
    };
    // Pipelines often pass a list of one text, which is answered sooner than threads start.
    if (all.size() == 1 && cutoffs.empty()) {
      return {Unlocked([&] {
        std::string text;
        read(0, text);
        return classifier.Rank(text, k, threshold);
      })};
    }
    const ForkBarrier barrier;
    return job.Run([&](Context& context) {
      return classifier.Rank(all.size(), read, context, k, threshold, cutoffs);
    });
  }

  FastTextModel model_;
  std::vector<LabelName> labels_;
};

void BindMaking(nb::class_<Model>& bound) {
  bound
      .def_static("load",
                  [](const Path& path) {
                    return Model(Unlocked([&] { return FastTextModel(FileName(path)); }));
                  })
      .def_static("train",
                  [](const Path& input, FastTextModel::TrainOptions options, const Path& vectors,
                     const Path& validation, const Job& job) {
                    options.pretrained_vectors = FileName(vectors);
                    options.autotune_validation = FileName(validation);
                    return Model(job.Run([&](Context& context) {
                      return FastTextModel::Train(FileName(input), options, context);
                    }));
                  })
      .def("quantized",
           [](const Model& model, uint64_t cutoff, std::optional<int32_t> dsub, bool qnorm,
              bool qout, const Path& retrain_on, int32_t epoch, double lr, const Job& job) {
             const FastTextModel::QuantizeOptions options{
                 cutoff, dsub, qnorm, qout, FileName(retrain_on), epoch, lr};
             return Model(
                 job.Run([&](Context& context) { return model->Quantize(options, context); }));
           })
      .def("with_matrices",
           [](const Model& model, const Matrix& input, const Matrix& output) {
             return Model(Unlocked([&] {
               return model->WithMatrices({input.data(), input.shape(0), input.shape(1)},
                                          {output.data(), output.shape(0), output.shape(1)});
             }));
           })
      .def("save", [](const Model& model,
                      const Path& path) { Unlocked([&] { model->Save(FileName(path)); }); })
      .def("__getstate__",
           [](const Model& model) {
             const std::string bytes = Unlocked([&] { return model->ToBytes(); });
             return std::pair(nb::bytes(bytes.data(), bytes.size()), *model->Settings().label);
           })
      .def("__setstate__", [](Model& model, const std::pair<nb::bytes, std::string>& state) {
        const std::string_view bytes = BytesOf(state.first);
        new (&model) Model(
            Unlocked([&] { return FastTextModel::FromBytes(std::string(bytes), state.second); }));
      });
}

// Binds a method that takes one word or line.
template <class Result>
auto OnText(Result (FastTextModel::*method)(std::string_view) const) {
  return [method](const Model& model, nb::handle text) {
    const std::string_view bytes = BytesOf(text);
    Result result = Unlocked([&] { return (model.operator->()->*method)(bytes); });
    if constexpr (std::is_same_v<Result, std::vector<float>>) {
      return ToVector(std::move(result));
    } else {
      return result;
    }
  };
}

void BindVocabulary(nb::class_<Model>& bound) {
  bound
      .def("words", [](const Model& model,
                       const char* errors) { return TextsAndCounts(model->Words(), errors); })
      .def("labels", [](const Model& model,
                        const char* errors) { return TextsAndCounts(model->Labels(), errors); })
      .def("id", OnText(&FastTextModel::Id))
      .def("label_id", OnText(&FastTextModel::LabelId))
      .def("subword_row", OnText(&FastTextModel::SubwordRow))
      .def("subwords",
           [](const Model& model, nb::handle word, const char* errors) {
             auto [texts, rows] = OnText(&FastTextModel::SubwordsOf)(model, word);
             return std::pair(AllDecoded(texts, errors), rows);
           })
      .def("parse_line",
           [](const Model& model, nb::handle text, const char* errors) {
             const auto [words, labels] = OnText(&FastTextModel::ParseLine)(model, text);
             return std::pair(AllDecoded(words, errors), AllDecoded(labels, errors));
           })
      .def_static("tokenize", [](nb::handle text) {
        return AllDecoded(FastTextModel::Tokenize(BytesOf(text)), "strict");
      });
}

void BindVectors(nb::class_<Model>& bound) {
  bound.def("word_vector", OnText(&FastTextModel::WordVector))
      .def("sentence_vector", OnText(&FastTextModel::SentenceVector))
      .def("input_vector",
           [](const Model& model, int64_t row) {
             return ToVector(Unlocked([&] { return model->InputVector(row); }));
           })
      .def("input_matrix",
           [](const Model& model) {
             return ToMatrix(Unlocked([&] { return model->InputMatrix(); }),
                             *model->Settings().dim);
           })
      .def("output_matrix",
           [](const Model& model) {
             return ToMatrix(Unlocked([&] { return model->OutputMatrix(); }),
                             *model->Settings().dim);
           })
      .def("neighbours",
           [](const Model& model, nb::handle word, int64_t k, const char* errors) {
             const std::string_view bytes = BytesOf(word);
             return CosinesAndWords(Unlocked([&] { return model->Neighbours(bytes, CountOf(k)); }),
                                    errors);
           })
      .def("analogy", [](const Model& model, nb::handle a, nb::handle b, nb::handle c, int64_t k,
                         const char* errors) {
        const std::array words{BytesOf(a), BytesOf(b), BytesOf(c)};
        return CosinesAndWords(
            Unlocked([&] { return model->Analogy(words[0], words[1], words[2], CountOf(k)); }),
            errors);
      });
}

void BindEvaluation(nb::module_& module) {
  using Measures = FastTextModel::Measures;
  nb::class_<Measures>(module, "Measures")
      .def_ro("gold", &Measures::gold)
      .def_ro("misses", &Measures::misses)
      .def_ro("precision", &Measures::precision)
      .def_ro("recall", &Measures::recall)
      .def_ro("f1", &Measures::f1);

  // A row of a curve has a score, the predictions that reach it, and the hits among them.
  const auto curve = [](const Evaluation& evaluation, std::optional<uint32_t> label) {
    std::vector<double> rows;
    for (const auto& [score, predicted, hits] : Unlocked([&] { return evaluation.curve(label); }))
      rows.insert(rows.end(), {score, 1.0 * predicted, 1.0 * hits});
    return ToMatrix(std::move(rows), 3);
  };
  nb::class_<Evaluation>(module, "Evaluation")
      .def_ro("examples", &Evaluation::examples)
      .def_ro("overall", &Evaluation::overall)
      .def_ro("by_label", &Evaluation::by_label)
      .def("curve", curve, "label"_a.none());
}

}  // namespace

void BindFastText(nb::module_& module) {
  BindEvaluation(module);
  nb::class_<Model> bound(module, "FastTextModel");
  bound.def("settings", [](const Model& model) { return model->Settings(); })
      .def("is_quantized", [](const Model& model) { return model->IsQuantized(); })
      .def("predict", &Model::Predict)
      .def("predict_all", &Model::PredictAll)
      .def("test", [](const Model& model, const Path& path, int64_t k, float threshold,
                      bool with_curves, const Job& job) {
        const size_t count = CountOf(k);
        const ForkBarrier barrier;
        return job.Run([&](Context& context) {
          return model->Test(FileName(path), count, threshold, with_curves, context);
        });
      });
  BindMaking(bound);
  BindVocabulary(bound);
  BindVectors(bound);
}

}  // namespace latent::python
