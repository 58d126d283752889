// The bindings for boosting on a cluster.
#pragma once

#include "convert.hpp"

namespace vectorforge::python {

// Call it after bind_cluster.
void bind_cluster_boosting(py::module_& module);

}  // namespace vectorforge::python
