#pragma once

#include "convert.hpp"

namespace vectorforge::python {

// Adds what vectorforge_py.dask needs to grow a forest in parts.
void bind_cluster(py::module_& module);

}  // namespace vectorforge::python
