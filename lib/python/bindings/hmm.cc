#include "lib/api/hmm.h"

#include <nanobind/stl/string.h>

#include "lib/python/bindings/job.h"
#include "lib/python/bindings/module.h"

namespace latent::python {

void BindHmm(nb::module_& module) {
  nb::class_<Hmm>(module, "Hmm").def_static("load", [](const std::string& path) {
    return Unlocked([&] { return Hmm(path); });
  });
}

}  // namespace latent::python
