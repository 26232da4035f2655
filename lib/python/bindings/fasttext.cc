#include "lib/api/classifier.h"

#include <nanobind/stl/string.h>

#include "lib/python/bindings/job.h"
#include "lib/python/bindings/module.h"

namespace latent::python {

void BindFastText(nb::module_& module) {
  nb::class_<Classifier>(module, "Classifier").def_static("load", [](const std::string& path) {
    return Unlocked([&] { return Classifier(path); });
  });
}

}  // namespace latent::python
