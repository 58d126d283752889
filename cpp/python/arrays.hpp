// The Python bindings of the array models, which are all models that are not made of trees.
#pragma once

#include "convert.hpp"

namespace vectorforge::python {

// Adds the functions of core/baselines to the module.
void bind_arrays(py::module_& module);

}  // namespace vectorforge::python
