#include "cluster_copies.hpp"

namespace vectorforge::python {

namespace {

using RuleState = std::pair<bool, bool>;
using Entry = RepeatSample::Entry;

RepeatSample to_sample(const std::vector<Packed>& parts) {
  std::vector<Entry> entries;
  for (const Packed& part : parts) {
    const Span<const Entry> own = items_of<Entry>(part);
    entries.insert(entries.end(), own.begin(), own.end());
  }
  return RepeatSample(std::move(entries));
}

py::tuple key_partition(const TablePlan& plan, py::handle partition, const py::tuple& state) {
  Examples examples = to_examples(partition);
  const Extent extent = to_extent(state);
  const PartitionKeys keys =
      without_gil([&] { return plan.key_partition(std::move(examples), extent); });
  return py::make_tuple(to_packed(keys.rows), to_packed(keys.sample.entries()));
}

std::optional<RuleState> copy_rule(const TablePlan& plan, const Packed& sample) {
  const std::optional<CopyRule> rule = plan.copy_rule(to_sample({sample}));
  if (!rule) return std::nullopt;
  return RuleState{rule->with_one_y, rule->with_several_y};
}

py::list deal(const Packed& keys, const RuleState& rule, size_t buckets) {
  const Span<const KeyedRow> rows = items_of<KeyedRow>(keys);
  py::list pieces;
  for (const std::vector<KeyedRow>& piece :
       without_gil([&] { return deal_keys(rows, {rule.first, rule.second}, buckets); }))
    pieces.append(to_packed(piece));
  return pieces;
}

py::tuple merge(const std::vector<Packed>& keys, const RuleState& rule) {
  std::vector<Span<const KeyedRow>> pieces;
  for (const Packed& piece : keys) pieces.push_back(items_of<KeyedRow>(piece));
  py::list merged, new_weights;
  for (const MergedPiece& piece :
       without_gil([&] { return merge_bucket(pieces, {rule.first, rule.second}); })) {
    merged.append(py::make_tuple(piece.merged.count, piece.merged.heaviest));
    new_weights.append(to_packed(piece.new_weights));
  }
  return py::make_tuple(merged, new_weights);
}

}  // namespace

Extent to_extent(const py::tuple& state) {
  Extent extent{state[0].cast<size_t>(), state[1].cast<size_t>(), {}, state[3].cast<size_t>()};
  if (state[2].is_none()) return extent;
  const auto packed = state[2].cast<Packed>();
  const Span<const NewWeight> new_weights = items_of<NewWeight>(packed);
  extent.new_weights.assign(new_weights.begin(), new_weights.end());
  return extent;
}

py::class_<TablePlan> bind_cluster_copies(py::module_& module) {
  py::class_<TablePlan> plan(module, "TablePlan");
  plan.def_property_readonly("classes", &TablePlan::classes)
      .def_property_readonly("population", &TablePlan::population)
      .def_property_readonly("places_of_representatives", &TablePlan::places_of_representatives)
      .def_property_readonly("example_rows", &TablePlan::example_rows)
      .def_property_readonly("merges_copies", &TablePlan::merges_copies)
      .def("key_partition", key_partition)
      .def("copy_rule", copy_rule)
      .def("copies_matter", &TablePlan::copies_matter);

  module.def("merge_samples", [](const std::vector<Packed>& parts) {
    return to_packed(to_sample(parts).entries());
  });
  module.def("deal_keys", deal);
  module.def("merge_bucket", merge);
  return plan;
}

}  // namespace vectorforge::python
