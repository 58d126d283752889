// The Python bindings of core/distributed/copy_finder.hpp, and of the plan that uses it.
#pragma once

#include "convert.hpp"
#include "core/distributed/table_plan.hpp"

namespace vectorforge::python {

// A list of structs travels as its 64-bit words. An array that has come over the network is copied
// if it is not aligned.
using Packed = py::array_t<u64, py::array::c_style | py::detail::npy_api::NPY_ARRAY_ALIGNED_>;

template <class T>
Packed to_packed(const std::vector<T>& items) {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(u64) == 0);
  Packed packed(py::ssize_t_cast(items.size() * sizeof(T) / sizeof(u64)));
  if (!items.empty()) std::memcpy(packed.mutable_data(), items.data(), items.size() * sizeof(T));
  return packed;
}

template <class T>
Span<const T> items_of(const Packed& packed) {
  return {reinterpret_cast<const T*>(packed.data()),
          static_cast<size_t>(packed.nbytes()) / sizeof(T)};
}

// A partition's rows, its places, its new weights or None, and its first row in the table.
Extent to_extent(const py::tuple& state);

using MergedState = std::pair<size_t, double>;
inline MergedCopies to_merged(const MergedState& state) { return {state.first, state.second}; }

// Adds TablePlan and the steps that find copies. Call it before binding any other plan.
py::class_<TablePlan> bind_cluster_copies(py::module_& module);

}  // namespace vectorforge::python
