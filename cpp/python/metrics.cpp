#include "metrics.hpp"

#include "core/data/spelling.hpp"
#include "core/metrics/metrics.hpp"

namespace vectorforge::python {

namespace {

// From None, or a tuple of a table and its traits.
std::optional<MetricVector> to_metric_vector(py::handle given) {
  if (given.is_none()) return std::nullopt;
  const auto parts = given.cast<py::tuple>();
  return MetricVector(to_table(parts[0]), to_record(parts[1].cast<py::dict>()));
}

py::dict metric(const std::string& name, const std::vector<std::pair<py::tuple, py::tuple>>& pairs,
                py::handle sample_weight, py::handle positive) {
  std::vector<MetricInput> columns;
  for (const auto& [y_true, y_pred] : pairs) {
    columns.push_back({*to_metric_vector(y_true), *to_metric_vector(y_pred),
                       to_metric_vector(sample_weight), to_metric_vector(positive)});
  }
  return to_dict(without_gil([&] { return compute_metric(name, columns); }));
}

}  // namespace

void bind_metrics(py::module_& module) {
  module.def("compute_metric", metric);
  module.def("confusion_stats",
             [](const py::dict& matrix) { return to_dict(confusion_stats(to_record(matrix))); });
  module.def("spell_labels", [](const std::string& type, const py::dict& labels) {
    return spell_labels(type, to_record(labels));
  });
}

}  // namespace vectorforge::python
