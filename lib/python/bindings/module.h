// The parts of latent._core.
#pragma once

#include <nanobind/nanobind.h>

namespace latent::python {

void BindFastText(nanobind::module_& module);
void BindFastTextOptions(nanobind::module_& module);
void BindHmm(nanobind::module_& module);
void BindTopicModel(nanobind::module_& module);

}  // namespace latent::python
