#include "lib/api/topic_model.h"

#include <nanobind/stl/string.h>

#include "lib/python/bindings/job.h"
#include "lib/python/bindings/module.h"

namespace latent::python {

void BindTopicModel(nb::module_& module) {
  nb::class_<TopicModel>(module, "TopicModel").def_static("load", [](const std::string& path) {
    return Unlocked([&] { return TopicModel(path); });
  });
}

}  // namespace latent::python
