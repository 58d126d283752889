#include "cluster_features.hpp"

#include "cluster_copies.hpp"

namespace vectorforge::python {

namespace {

// An array that has come over the network is copied if it is not aligned.
using Array = py::array_t<double, py::array::c_style | py::detail::npy_api::NPY_ARRAY_ALIGNED_>;
// For each column, its count of withheld cells, and the three numbers of each digest in turn.
using TalliesState = std::vector<std::pair<size_t, Array>>;

TalliesState state_of(const Tallies& tallies) {
  TalliesState state;
  for (const auto& [withheld, cells] : tallies.columns) {
    Array numbers(py::ssize_t_cast(3 * cells.size()));
    double* out = numbers.mutable_data();
    for (const auto& [hash, words, rows] : cells) *out++ = hash, *out++ = words, *out++ = rows;
    state.emplace_back(withheld, std::move(numbers));
  }
  return state;
}

Tallies tallies_from(const TalliesState& state) {
  Tallies tallies;
  for (const auto& [withheld, numbers] : state) {
    TextTally& tally = tallies.columns.emplace_back(TextTally{withheld});
    const double* values = numbers.data();
    for (py::ssize_t i = 0, size = numbers.size(); i + 2 < size; i += 3)
      tally.cells.push_back({values[i], values[i + 1], values[i + 2]});
  }
  return tallies;
}

Tallies merge(Tallies tallies, const Tallies& others) {
  merge_tallies(tallies.columns, others.columns);
  return tallies;
}

std::tuple<Schema, Tallies, std::vector<u32>> settle(Tallies tallies, Schema merged) {
  std::vector<u32> undecided = settle_withheld(merged, tallies.columns);
  return {std::move(merged), std::move(tallies), std::move(undecided)};
}

py::tuple studied_rows(const TablePlan& plan, py::handle partition, const py::tuple& state) {
  Examples examples = to_examples(partition);
  const Extent extent = to_extent(state);
  const auto [numbers, texts] =
      without_gil([&] { return plan.studied_rows(std::move(examples), extent); });
  return py::make_tuple(Array(py::ssize_t_cast(numbers.size()), numbers.data()), texts);
}

py::dict study(const TablePlan& plan, const py::sequence& bundles, py::handle poll,
               py::handle n_jobs) {
  std::vector<RowBundle> rows = to_bundles(bundles);
  const Runtime runtime = polling_runtime(n_jobs, poll);
  return to_dict(without_gil([&] { return plan.study(std::move(rows), runtime); }));
}

}  // namespace

std::vector<RowBundle> to_bundles(const py::sequence& bundles) {
  std::vector<RowBundle> all;
  for (const auto& bundle : bundles) {
    auto [numbers, texts] = bundle.cast<std::pair<Array, Texts>>();
    all.push_back({Numbers(numbers.data(), numbers.data() + numbers.size()), std::move(texts)});
  }
  return all;
}

Runtime polling_runtime(py::handle n_jobs, py::handle poll) {
  Runtime runtime = make_runtime(n_jobs);
  runtime.poll = [poll] {
    const HeldGil gil;
    call_python(poll, py::tuple());
  };
  return runtime;
}

void bind_cluster_features(py::module_& module, py::class_<TablePlan> plan) {
  py::class_<Tallies>(module, "TextTallies")
      .def(py::pickle(&state_of, &tallies_from))
      .def("merge", merge, py::call_guard<ReleasedGil>())
      .def("settle", settle, py::call_guard<ReleasedGil>())
      .def("resolve", [](const Tallies& tallies, const Schema& settled) {
        return resolve_with_tallies(settled, tallies.columns, kPython);
      });

  plan.def_property_readonly("derives", &TablePlan::derives)
      .def("studied_rows", studied_rows)
      .def("study", study)
      .def("study_bytes", &TablePlan::study_bytes)
      .def("feature_bytes", &TablePlan::feature_bytes);
}

}  // namespace vectorforge::python
