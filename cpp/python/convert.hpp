// Conversions between Python's values and the core's. Whatever is passed by address must outlive
// the call.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/api/fit.hpp"
#include "core/support/matrix.hpp"
#include "gil.hpp"

namespace vectorforge::python {

// Its functions take the GIL themselves.
extern const Host kPython;

namespace py = pybind11;

// From a dict of numbers, texts, lists of either, dicts of numbers, and None (which is kNone).
Record to_record(const py::dict& values);

// As a dict of float64 arrays and lists of str.
py::dict to_dict(const Record& record);

// From a vectorforge_py._table.Table, or a matrix of float64 or float32.
Table to_table(py::handle table);

// From a vectorforge_py._labels.Examples.
Examples to_examples(py::handle examples);

// Ctrl-C cancels the call. With `shows_progress`, a long one draws a bar on sys.stderr.
Runtime make_runtime(py::handle n_jobs, bool shows_progress = false);

// A C-ordered array, and the core's view of it.
std::pair<py::array_t<double>, Matrix> make_matrix(size_t rows, size_t columns);

}  // namespace vectorforge::python
