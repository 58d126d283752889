// The Python bindings of core/distributed.
#pragma once

#include "convert.hpp"

namespace vectorforge::python {

// Adds what vectorforge_py.dask needs to grow a forest in parts. A *place* is a row's index in the
// whole table when rows of zero weight are not counted.
void bind_cluster(py::module_& module);

}  // namespace vectorforge::python
