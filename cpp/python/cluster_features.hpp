// The Python bindings for free text and derived features on a cluster.
#pragma once

#include "convert.hpp"
#include "core/distributed/table_plan.hpp"
#include "core/distributed/text_tally.hpp"

namespace vectorforge::python {

// A class of its own, since pybind11 would convert a vector to a list.
struct Tallies {
  TextTallies columns;
};

// Takes what `studied_rows` has returned for each partition.
std::vector<RowBundle> to_bundles(const py::sequence& bundles);

// A runtime that calls `poll`, which must outlive it, and ends the work if that raises.
Runtime polling_runtime(py::handle n_jobs, py::handle poll);

// Adds TextTallies, and the plan's methods that derive features.
void bind_cluster_features(py::module_& module, py::class_<TablePlan> plan);

}  // namespace vectorforge::python
