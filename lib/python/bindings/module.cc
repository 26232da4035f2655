// latent._core, the extension module. The package's Python files give it the peers' interfaces.
#include "lib/python/bindings/module.h"

#include <nanobind/stl/optional.h>

#include <stdexcept>

#include "lib/python/bindings/job.h"

namespace latent::python {
namespace {

using namespace nb::literals;

// A message may quote bytes that are not UTF-8, which PyErr_Format replaces.
void TranslateError(const std::exception_ptr& error, void* error_type) {
  try {
    std::rethrow_exception(error);
  } catch (const nb::builtin_exception&) {
    throw;
  } catch (const std::invalid_argument& cause) {
    PyErr_Format(PyExc_ValueError, "%s", cause.what());
  } catch (const std::runtime_error& cause) {
    PyErr_Format(static_cast<PyObject*>(error_type), "%s", cause.what());
  }
}

void BindShared(nb::module_& module) {
  nb::object error = nb::module_::import_("latent._error").attr("Error");
  nb::register_exception_translator(TranslateError, error.release().ptr());

  ForkBarrier::Install();
  nb::class_<Job>(module, "Job")
      .def(nb::init<std::optional<int>, std::optional<bool>>(), "threads"_a = nb::none(),
           "progress"_a = nb::none());
  module.def("usable_cpus", &Context::UsableCpus);
  module.attr("version") = LATENT_VERSION;
}

}  // namespace
}  // namespace latent::python

NB_MODULE(_core, module) {             // NOLINT: the names are nanobind's.
  nanobind::set_leak_warnings(false);  // A model may well live until the process ends.
  latent::python::BindShared(module);
  latent::python::BindFastTextOptions(module);
  latent::python::BindFastText(module);
  latent::python::BindHmm(module);
  latent::python::BindTopicModel(module);
}
