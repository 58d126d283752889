// vectorforge_py._core. Its interface is documented in _core.pyi.
#include "arrays.hpp"
#include "cluster.hpp"
#include "cluster_boosting.hpp"
#include "convert.hpp"
#include "core/additive/scorecard.hpp"
#include "core/api/exports.hpp"
#include "core/api/foreign_names.hpp"
#include "core/api/inspection.hpp"
#include "core/api/query.hpp"
#include "core/data/cells.hpp"
#include "core/explain/comparison.hpp"
#include "core/explain/dependence.hpp"
#include "core/explain/permutation.hpp"
#include "core/fitting/implied_mode.hpp"
#include "core/importing/import.hpp"
#include "core/io/files.hpp"
#include "core/io/storage.hpp"
#include "core/learners/forest/forest.hpp"
#include "core/learners/single_tree.hpp"
#include "core/support/cores.hpp"
#include "core/support/environment.hpp"
#include "metrics.hpp"
#include "record.hpp"
#include "user_functions.hpp"

#include <system_error>

namespace vectorforge::python {

namespace {

py::tuple fit(const std::string& type, const py::dict& parameters, py::handle training,
              py::handle validation, const Model* earlier, py::handle n_jobs, bool shows_progress,
              py::handle functions) {
  FitRequest request{type, to_record(parameters), to_examples(training)};
  request.extras.earlier = earlier;
  if (!validation.is_none()) request.extras.validation = to_examples(validation);
  Runtime runtime = make_runtime(n_jobs, shows_progress);
  runtime.user = to_user_functions(functions);
  Fit result = without_gil([&] { return fit_model(std::move(request), runtime); });
  return py::make_tuple(std::move(result.model), result.example_rows);
}

// A float64 matrix is passed as one Grid when possible, because making a Column for each of
// thousands of columns would take far longer than predicting one row.
Query make_query(const Model& model, const std::string& name, const Record& arguments,
                 py::handle table) {
  if (model.reads_only_numbers && py::isinstance<py::array_t<double>>(table)) {
    const auto matrix = py::reinterpret_borrow<py::array>(table);
    if (matrix.ndim() == 2 &&
        static_cast<size_t>(matrix.shape(1)) == model.schema.features.size()) {
      const Grid grid{static_cast<const char*>(matrix.data()), matrix.strides(0),
                      matrix.strides(1)};
      return {model, name, arguments, grid, static_cast<size_t>(matrix.shape(0))};
    }
  }
  return {model, name, arguments, to_table(table)};
}

py::array run_query(const Model& model, const std::string& name, const Query& call,
                    py::handle n_jobs) {
  const Runtime runtime = make_runtime(n_jobs);
  auto result = make_matrix(call.rows(), call.width());
  const bool gives_indices = name == "leaf" || (name == "value" && model.ensemble.classifies());
  without_gil([&] {
    call.run(runtime, result.second);
    if (!gives_indices) return;
    for (double& cell : Span<double>{result.second.data, call.rows() * call.width()}) {
      const i64 index = static_cast<i64>(cell);
      std::memcpy(&cell, &index, sizeof index);
    }
  });
  if (gives_indices) return result.first.view("i8");
  return std::move(result.first);
}

py::array query(const Model& model, const std::string& name, py::handle table, py::handle n_jobs,
                const py::kwargs& arguments) {
  return run_query(model, name, make_query(model, name, to_record(arguments), table), n_jobs);
}

py::array query_against(const Model& model, const std::string& name, py::handle table,
                        py::handle background, py::handle n_jobs, const py::kwargs& arguments) {
  Query call = make_query(model, name, to_record(arguments), table);
  call.set_background(to_table(background));
  return run_query(model, name, call, n_jobs);
}

py::object query_record(const Model& model, const std::string& name, const py::dict& record,
                        py::handle n_jobs, const py::kwargs& arguments) {
  const std::optional<PlainRecord> plain = read_plain_record(model, record);
  if (!plain) return py::none();
  const Grid grid{reinterpret_cast<const char*>(plain->cells.data()), 0, sizeof(double)};
  return run_query(model, name, {model, name, to_record(arguments), grid, 1, plain->texts}, n_jobs);
}

py::dict ask(const Model& model, const std::string& question, const py::kwargs& arguments) {
  const Record given = to_record(arguments);
  return to_dict(without_gil([&] { return inspect(model, question, given); }));
}

py::dict dependence(const Model& model, py::handle table, py::handle n_jobs,
                    const py::kwargs& arguments) {
  const Table rows = to_table(table);
  const Record given = to_record(arguments);
  const Runtime runtime = make_runtime(n_jobs);
  return to_dict(without_gil([&] { return partial_dependence(model, rows, given, runtime); }));
}

py::dict permute(const Model& model, py::handle examples, py::handle n_jobs,
                 const py::kwargs& arguments) {
  const Examples rows = to_examples(examples);
  const Record given = to_record(arguments);
  const Runtime runtime = make_runtime(n_jobs);
  return to_dict(without_gil([&] { return permute_rows(model, rows, given, runtime); }));
}

py::bytes to_bytes(const Model& model) {
  return without_gil([&] { return pack_model(model); });
}

Model from_bytes(std::string_view bytes) {
  return without_gil([&] { return from_record(unpack(bytes)); });
}

void translate(std::exception_ptr failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::system_error& error) {
    py::set_error(
        PyExc_OSError,
        py::make_tuple(error.code().value(),
                       py::reinterpret_steal<py::str>(PyUnicode_DecodeFSDefault(error.what()))));
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate);
  usable_cores();  // The limits on threads are read as the package is loaded.

  py::class_<Model>(module, "Model")
      .def(py::init(&from_bytes))
      .def("to_bytes", to_bytes)
      .def("locate", [](const Model& model, const Texts& names,
                        size_t count) { return model.schema.locate(names, count); })
      .def("query", query)
      .def("query_against", query_against)
      .def("query_record", query_record)
      .def("inspect", ask)
      .def("partial_dependence", dependence)
      .def("permute_rows", permute)
      .def("prune",
           [](const Model& model, const py::kwargs& arguments) {
             const Record given = to_record(arguments);
             return without_gil([&] { return loadable(prune_model(model, given)); });
           })
      .def("scorecard",
           [](const Model& model, const py::kwargs& arguments) {
             return loadable(make_scorecard(model, to_record(arguments)));
           })
      .def("tree", member_tree, py::arg("index"), py::arg("learning_rate") = 1.0)
      .def("first_difference", first_difference, py::call_guard<ReleasedGil>())
      .def("__reduce__", [](const Model& model) {
        return py::make_tuple(py::type::of<Model>(), py::make_tuple(to_bytes(model)));
      });

  bind_arrays(module);
  bind_cluster(module);
  bind_cluster_boosting(module);
  bind_metrics(module);
  module.def("fit", fit);
  module.def("parameter_table",
             [](const std::string& type) { return to_dict(parameter_table(type)); });
  module.def("is_missing_marker",
             [](const py::bytes& cell) { return is_missing_marker(std::string(cell)); });
  module.def("implies_classes",
             [](const py::dict& parameters) { return implies_classes(to_record(parameters)); });
  module.def("import_model", [](const py::dict& arrays) {
    const Record given = to_record(arrays);
    return py::bytes(without_gil([&] { return pack_model(import_model(given)); }));
  });
  module.def("unknown_argument", unknown_argument);
  module.def("locate_like", locate_like);
  module.def("stored_type", stored_type);
  module.def("stored_metadata",
             [](std::string_view bytes) { return to_dict(stored_metadata(bytes)); });
  module.def("with_metadata", [](std::string_view bytes, const Texts& keys, const Texts& values) {
    return py::bytes(with_metadata(bytes, keys, values));
  });
  module.def("export_model",
             [](std::string_view bytes, const std::string& target, const py::kwargs& arguments) {
               const Record given = to_record(arguments);
               return to_dict(without_gil([&] { return export_model(bytes, target, given); }));
             });
  module.def("write_atomically", write_atomically, py::call_guard<ReleasedGil>());
  module.def("instruction_set", [] {
    read_environment();
    return choose_kernels().name;
  });
}

}  // namespace vectorforge::python
