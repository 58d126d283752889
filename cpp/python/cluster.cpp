#include "cluster.hpp"

#include "cluster_copies.hpp"
#include "cluster_features.hpp"
#include "core/distributed/forest_plan.hpp"
#include "core/distributed/survey.hpp"
#include "core/io/storage.hpp"
#include "core/model/abridging.hpp"

#include <list>

namespace vectorforge::python {

namespace {

using Places = py::array_t<u64, py::array::c_style>;
using Rows = py::array_t<double, py::array::c_style>;
using FeatureState = std::tuple<std::string, u8, Texts, std::string>;
using SchemaState = std::tuple<bool, std::vector<FeatureState>, std::map<size_t, size_t>>;

Span<const u64> span_of(const Places& places) {
  return {places.data(), static_cast<size_t>(places.size())};
}

SchemaState state_of(const Schema& schema) {
  std::vector<FeatureState> features;
  for (const auto& [name, kind, levels, format] : schema.features) {
    features.emplace_back(name, static_cast<u8>(kind), levels, format);
  }
  return {schema.named, std::move(features), schema.omitted_labels};
}

Schema schema_from(const SchemaState& state) {
  const auto& [named, features, omitted_labels] = state;
  Schema schema{{}, named};
  for (const auto& [name, kind, levels, format] : features) {
    schema.features.push_back({name, static_cast<Kind>(kind), levels, format});
  }
  schema.omitted_labels = omitted_labels;
  return schema;
}

std::map<std::string, std::string> formats_of(const Schema& schema) {
  std::map<std::string, std::string> formats;
  for (const Feature& feature : schema.features) formats[feature.name] = feature.format;
  return formats;
}

Model fit_part(const py::dict& parameters, py::handle training, const Model* earlier, size_t first,
               size_t last, py::handle n_jobs) {
  FitRequest request{"RandomForest",
                     to_record(parameters),
                     to_examples(training),
                     {{}, earlier, TreeRange{first, last}}};
  const Runtime runtime = make_runtime(n_jobs);
  const ReleasedGil released;
  return fit_model(std::move(request), runtime).model;
}

// The first part has all of the table's labels. A forest that is being added to may lack some.
Model join_parts(std::vector<const Model*> parts) {
  std::list<Model> relabelled;
  for (const Model*& part : parts) {
    if (!part->schema.omitted_labels.empty())
      part = &relabelled.emplace_back(with_labels(*part, parts.front()->schema));
  }
  return loadable(join_forests(parts));
}

std::tuple<Schema, Tallies, Schema, std::vector<u32>, Numbers> survey(
    const py::dict& parameters, py::handle partition, const std::vector<u32>& spelled_out) {
  const Record given = to_record(parameters);
  Examples examples = to_examples(partition);
  const ReleasedGil released;
  Schema schema = survey_schema(examples.table);
  Tallies tallies{tally_text(examples.table, spelled_out, schema)};
  Schema grouping = survey_groups_and_times(examples.labels);
  Representatives representatives = find_representatives(std::move(examples), given);
  return {std::move(schema), std::move(tallies), std::move(grouping),
          std::move(representatives.rows), std::move(representatives.counts)};
}

Places places(const ForestPlan& plan, size_t first, size_t last) {
  const std::vector<u64> found = [&] {
    const ReleasedGil released;
    return plan.places({first, last});
  }();
  return Places(py::ssize_t_cast(found.size()), found.data());
}

py::tuple gather(const ForestPlan& plan, py::handle partition, const py::tuple& state,
                 const std::vector<Places>& lists) {
  Examples examples = to_examples(partition);
  const Extent extent = to_extent(state);
  py::list pieces;
  std::vector<ForestPlan::RowRequest> requests;
  for (const Places& wanted : lists) {
    const auto [rows, out] = make_matrix(span_of(wanted).size, plan.width());
    pieces.append(rows), requests.push_back({span_of(wanted), out});
  }
  Fingerprint fingerprint;
  {
    const ReleasedGil released;
    fingerprint = plan.gather(std::move(examples), extent, requests);
  }
  return py::make_tuple(fingerprint.sum, pieces);
}

Model grow(const ForestPlan& plan, size_t first, size_t last, const Places& gathered,
           const Rows& rows, py::handle n_jobs) {
  const Span<const u64> list = span_of(gathered);
  if (static_cast<size_t>(rows.size()) != list.size * plan.width()) {
    throw py::value_error("there must be one gathered row for each place");
  }
  const double* cells = rows.data();
  const Runtime runtime = make_runtime(n_jobs);
  const ReleasedGil released;
  return plan.grow({first, last}, list, cells, runtime);
}

}  // namespace

void bind_cluster(py::module_& module) {
  py::class_<Schema>(module, "Schema")
      .def(py::pickle(&state_of, &schema_from))
      .def("resolve", [](const Schema& schema) { return resolve_schema(schema, kPython); })
      .def_property_readonly("formats", formats_of)
      .def("merge", merge_schemas, py::call_guard<ReleasedGil>());

  bind_cluster_features(module, bind_cluster_copies(module));
  py::class_<ForestPlan, TablePlan>(module, "ForestPlan")
      .def(py::init([](const py::dict& parameters, const Schema& schema, py::handle representatives,
                       const Numbers& counts, const MergedState& merged) {
        return std::make_unique<ForestPlan>(
            to_record(parameters), schema, to_examples(representatives), counts, to_merged(merged));
      }))
      .def("with_features",
           [](const ForestPlan& plan, const py::dict& features) {
             return std::make_unique<ForestPlan>(plan, to_record(features));
           })
      .def(py::init<const ForestPlan&, u32>(), py::keep_alive<1, 2>())
      .def_property_readonly("width", &ForestPlan::width)
      .def_property_readonly("ntrees", &ForestPlan::ntrees)
      .def_property_readonly("draws", &ForestPlan::draws)
      .def("max_leaves", &ForestPlan::max_leaves)
      .def("places", places)
      .def("gather", gather)
      .def("grow", grow)
      .def("join", [](const ForestPlan& plan, const std::vector<const Model*>& parts,
                      u64 fingerprint) { return plan.join(parts, {fingerprint}); })
      .def("fallback_columns", &ForestPlan::fallback_columns)
      .def_static("add_fallback", &ForestPlan::add_fallback);

  module.def("fit_part", fit_part);
  module.def("join_forests", join_parts);
  module.def("abridged", [](const Model& model) { return abridged(model, kPython); });
  module.def("survey", survey);
  module.def("thread_count", [](py::handle n_jobs, size_t cores) {
    return thread_count(to_record(py::dict(py::arg("n_jobs") = n_jobs)).entries[0].array, cores);
  });
}

}  // namespace vectorforge::python
