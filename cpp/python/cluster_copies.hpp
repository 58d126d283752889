// The Python bindings of core/distributed/copy_finder.hpp, and of the plan that uses it.
#pragma once

#include "convert.hpp"
#include "core/distributed/table_plan.hpp"

namespace vectorforge::python {

// A partition's rows, its places, and its new weights or None.
Extent to_extent(const py::tuple& state);

using MergedState = std::pair<size_t, double>;
inline MergedCopies to_merged(const MergedState& state) { return {state.first, state.second}; }

// Adds TablePlan and the steps that find copies. Call it before binding any other plan.
void bind_cluster_copies(py::module_& module);

}  // namespace vectorforge::python
