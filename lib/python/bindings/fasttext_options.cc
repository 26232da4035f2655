// The options of training, under the names that fastText's package gives them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "lib/api/fasttext_model.h"
#include "lib/python/bindings/module.h"

namespace latent::python {

namespace nb = nanobind;

void BindFastTextOptions(nb::module_& module) {
  using Kind = FastTextModel::Kind;
  nb::enum_<Kind>(module, "model_name", nb::is_arithmetic())
      .value("cbow", Kind::kCbow)
      .value("skipgram", Kind::kSkipgram)
      .value("supervised", Kind::kSupervised);

  using Loss = Classifier::Loss;
  nb::enum_<Loss>(module, "loss_name", nb::is_arithmetic())
      .value("hs", Loss::kHierarchical)
      .value("ns", Loss::kNegativeSampling)
      .value("softmax", Loss::kSoftmax)
      .value("ova", Loss::kOneVsAll);

  using Options = FastTextModel::TrainOptions;
  nb::class_<Options>(module, "FastTextOptions")
      .def(nb::init<>())
      .def_rw("model", &Options::kind)
      .def_rw("lr", &Options::lr)
      .def_rw("dim", &Options::dim)
      .def_rw("ws", &Options::ws)
      .def_rw("epoch", &Options::epoch)
      .def_rw("minCount", &Options::min_count)
      .def_rw("minCountLabel", &Options::min_count_label)
      .def_rw("minn", &Options::minn)
      .def_rw("maxn", &Options::maxn)
      .def_rw("neg", &Options::neg)
      .def_rw("wordNgrams", &Options::word_ngrams)
      .def_rw("loss", &Options::loss)
      .def_rw("bucket", &Options::bucket)
      .def_rw("lrUpdateRate", &Options::lr_update_rate)
      .def_rw("t", &Options::t)
      .def_rw("label", &Options::label)
      .def_rw("seed", &Options::seed)
      .def_rw("autotuneMetric", &Options::autotune_metric)
      .def_rw("autotunePredictions", &Options::autotune_predictions)
      .def_rw("autotuneDuration", &Options::autotune_duration)
      .def_rw("autotuneModelSize", &Options::autotune_modelsize)
      .def_rw("cropProb", &Options::crop_prob)
      .def_rw("cropMin", &Options::crop_min)
      .def_rw("cropMax", &Options::crop_max)
      .def_rw("cropWords", &Options::crop_words)
      .def_rw("normProb", &Options::norm_prob);
}

}  // namespace latent::python
