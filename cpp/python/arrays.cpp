#include "arrays.hpp"

#include "core/baselines/array_model.hpp"
#include "core/baselines/composite.hpp"
#include "core/baselines/least_squares.hpp"
#include "core/baselines/linear.hpp"

namespace vectorforge::python {

namespace {

// An empty list is an array of text here, since numbers always come as an ndarray.
Record to_model(const py::dict& arrays) {
  Record model = to_record(arrays);
  for (Record::Entry& entry : model.entries) {
    const py::object given = arrays[py::str(entry.name)];
    if (py::isinstance<py::list>(given) && py::len(given) == 0) entry.array = Texts{};
  }
  return model;
}

py::dict fit(const std::string& type, const py::dict& parameters, py::handle data, bool has_y,
             py::handle n_jobs) {
  Examples examples = has_y ? to_examples(data) : Examples{to_table(data), {}};
  const auto y = has_y ? std::optional(examples.y()) : std::nullopt;
  const Record given = to_record(parameters);
  const Runtime runtime = make_runtime(n_jobs);
  return to_dict(without_gil([&] { return fit_arrays(type, given, examples.table, y, runtime); }));
}

py::array_t<double> query(const py::dict& model, py::handle table, bool probabilities,
                          py::handle n_jobs) {
  const ArrayQuery call(to_model(model), to_table(table), probabilities);
  const Runtime runtime = make_runtime(n_jobs);
  const auto result = make_matrix(call.rows(), call.width());
  without_gil([&] { call.run(runtime, result.second); });
  return result.first;
}

double best_k(py::handle data, const py::dict& arguments, py::handle n_jobs) {
  Examples examples = to_examples(data);
  const Record given = to_record(arguments);
  const Runtime runtime = make_runtime(n_jobs);
  return without_gil([&] { return find_best_k(examples.table, examples.y(), given, runtime); });
}

py::tuple pack_steps(const py::dict& arrays, const std::vector<std::string_view>& steps) {
  const Envelope envelope = pack_composite(to_model(arrays), steps);
  return py::make_tuple(py::bytes(envelope.head), py::bytes(envelope.tail));
}

py::tuple unpack_steps(std::string_view bytes) {
  const Composite composite = unpack_composite(bytes);
  py::list steps;
  for (const std::string& step : composite.steps) steps.append(py::bytes(step));
  return py::make_tuple(to_dict(composite.arrays), steps);
}

py::tuple split(size_t rows, const py::dict& arguments) {
  const RowSplit result = split_rows(rows, to_record(arguments));
  return py::make_tuple(py::array_t<size_t>(py::ssize_t_cast(rows), result.order.data()),
                        result.training);
}

using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;

Numbers copy_doubles(const Doubles& array) { return {array.data(), array.data() + array.size()}; }

// The function gets a copy of the vectors, because a traceback can keep its argument alive.
HostOperation to_operation(const py::object& function) {
  return [function](const Numbers& vectors, size_t count) {
    Doubles matrix({count, vectors.size() / count});
    std::copy(vectors.begin(), vectors.end(), matrix.mutable_data());
    return copy_doubles(call_python(function, py::make_tuple(matrix)));
  };
}

// The GIL stays held. Most of the time goes to numpy's products, which release it themselves.
py::dict logistic(py::handle design, const Doubles& targets, size_t classes) {
  const auto operation = [&](const char* name) { return to_operation(design.attr(name)); };
  const DesignMatrix matrix{design.attr("columns").cast<size_t>(), operation("times"),
                            operation("transposed_times"), operation("scaled_grams"),
                            operation("eigen")};
  return to_dict(fit_logistic(matrix, copy_doubles(targets), classes, make_runtime(py::none())));
}

Numbers least_squares(py::handle system, size_t rows, const Doubles& sd, double penalty) {
  const auto operation = [&](const char* name) { return to_operation(system.attr(name)); };
  return fit_least_squares(operation, rows, copy_doubles(sd), penalty);
}

}  // namespace

void bind_arrays(py::module_& module) {
  module.def("fit_arrays", fit);
  module.def("query_arrays", query);
  module.def("pack_arrays",
             [](const py::dict& model) { return py::bytes(pack_arrays(to_model(model))); });
  module.def("check_arrays", [](const py::dict& model) { check_fitted_arrays(to_model(model)); });
  module.def("unpack_arrays", [](std::string_view bytes) { return to_dict(unpack_arrays(bytes)); });
  module.def("pack_composite", pack_steps);
  module.def("unpack_composite", unpack_steps);
  module.def("finish_linear_fit",
             [](const py::dict& fit) { return to_dict(finish_linear_fit(to_model(fit))); });
  module.def("fit_least_squares", least_squares);
  module.def("fit_logistic", logistic);
  module.def("find_best_k", best_k);
  module.def("split_rows", split);
  module.def("varying_columns", [](py::handle table, const py::dict& arguments) {
    return varying_columns(to_table(table), to_record(arguments), make_runtime(py::none()));
  });
}

}  // namespace vectorforge::python
