#include "cluster_boosting.hpp"

#include "cluster_copies.hpp"
#include "cluster_features.hpp"
#include "core/distributed/shard_table.hpp"

namespace vectorforge::python {

namespace {

// An array that has come over the network is copied if it is not aligned.
template <class T>
using Array = py::array_t<T, py::array::c_style | py::detail::npy_api::NPY_ARRAY_ALIGNED_>;

Sketches to_sketches(const Array<double>& packed) {
  return unpack_sketches({packed.data(), static_cast<size_t>(packed.size())});
}

template <class T>
Array<T> to_numpy(const std::vector<T>& items) {
  return Array<T>(py::ssize_t_cast(items.size()), items.data());
}

Array<double> sketch(const BoostingPlan& plan, py::handle partition, const py::tuple& state,
                     const Array<double>& questions) {
  Examples examples = to_examples(partition);
  const Extent extent = to_extent(state);
  Sketches sketches = to_sketches(questions);
  without_gil([&] { plan.sketch(std::move(examples), extent, sketches); });
  return to_numpy(pack(sketches));
}

Array<double> merge_sketches(const std::vector<Array<double>>& parts) {
  Sketches merged = to_sketches(parts.at(0));
  for (size_t part = 1; part < parts.size(); ++part) {
    const Sketches other = to_sketches(parts[part]);
    for (size_t i = 0; i < merged.size(); ++i) merged[i].merge(other.at(i));
  }
  return to_numpy(pack(merged));
}

Packed search_overlap(const BoostingPlan& plan, const Overlap& overlap, py::handle partition,
                      const py::tuple& state) {
  Examples examples = to_examples(partition);
  const Extent extent = to_extent(state);
  return to_packed(without_gil([&] { return plan.search(overlap, std::move(examples), extent); }));
}

Array<double> weigh_overlap(const BoostingPlan& plan, const Overlap& overlap, const Packed& found) {
  const auto evidence = items_of<RepeatSample::Entry>(found);
  return to_numpy(overlap.weights({evidence.begin(), evidence.end()}, plan.population()));
}

py::tuple code(const RowCoder& coder, py::handle partition, const py::tuple& state) {
  Examples examples = to_examples(partition);
  const Extent extent = to_extent(state);
  Array<Code> codes({coder.code_columns(), extent.rows});
  Array<double> numbers({coder.number_columns(), extent.rows});
  const CodedRows<Code, double> out{extent.rows, codes.mutable_data(), numbers.mutable_data()};
  without_gil([&] { coder.code(std::move(examples), extent, out); });
  return py::make_tuple(codes, numbers);
}

size_t add(ShardTable& table, const Array<Code>& codes, const Array<double>& numbers,
           size_t first_row) {
  const CodedRows<const Code, const double> rows{static_cast<size_t>(numbers.shape(1)),
                                                 codes.data(), numbers.data()};
  return without_gil([&] { return table.add(rows, first_row); });
}

Model fit_gathered(const BoostingPlan& plan, const py::sequence& bundles, py::handle validation,
                   py::handle poll, py::handle n_jobs) {
  std::optional<Examples> examples;
  if (!validation.is_none()) examples = to_examples(validation);
  std::vector<RowBundle> rows = to_bundles(bundles);
  const Runtime runtime = polling_runtime(n_jobs, poll);
  const ReleasedGil released;
  return plan.fit_gathered(std::move(rows), std::move(examples), runtime, kPython);
}

Model fit(ShardTable& table, py::handle validation, py::handle exchange, py::handle poll,
          py::handle n_jobs) {
  std::optional<Examples> examples;
  if (!validation.is_none()) examples = to_examples(validation);
  const Runtime runtime = polling_runtime(n_jobs, poll);
  // Dask has its workers give freed memory back at once, so a new array would cost page faults.
  Array<u64> outbox(0);
  const auto send = [&](Words& words, bool adds) {
    const HeldGil gil;
    const auto size = py::ssize_t_cast(words.size());
    if (size > outbox.size()) outbox = Array<u64>(2 * size);
    std::copy(words.begin(), words.end(), outbox.mutable_data());
    const py::object own = outbox[py::slice(0, size, 1)];
    const auto all = call_python(exchange, py::make_tuple(own, adds)).cast<Array<u64>>();
    words.assign(all.data(), all.data() + all.size());
  };
  const ReleasedGil released;
  return table.fit(std::move(examples), send, runtime, kPython);
}

}  // namespace

void bind_cluster_boosting(py::module_& module) {
  py::class_<BoostingPlan, TablePlan>(module, "BoostingPlan")
      .def(py::init([](const py::dict& parameters, const Schema& schema, py::handle representatives,
                       const Numbers& counts, size_t rows, bool has_validation,
                       const MergedState& merged) {
        return std::make_unique<BoostingPlan>(to_record(parameters), schema,
                                              to_examples(representatives), counts, rows,
                                              has_validation, to_merged(merged));
      }))
      .def_static("check",
                  [](const py::dict& parameters) { check_cluster_boosting(to_record(parameters)); })
      .def("check_validation",
           [](const BoostingPlan& plan, py::handle validation) {
             plan.check_validation(to_examples(validation));
           })
      .def_property_readonly("relies_on_validation", &BoostingPlan::relies_on_validation)
      .def("search_overlap", search_overlap)
      .def("weigh_overlap", weigh_overlap)
      .def("with_features",
           [](const BoostingPlan& plan, const py::dict& features) {
             return std::make_unique<BoostingPlan>(plan, to_record(features));
           })
      .def_property_readonly("needs_one_worker", &BoostingPlan::needs_one_worker)
      .def("fit_gathered", fit_gathered)
      .def("gathered_bytes", &BoostingPlan::gathered_bytes)
      .def_property_readonly("alignment", &BoostingPlan::alignment)
      .def("shard_bytes", &BoostingPlan::shard_bytes)
      .def("find_bins", &BoostingPlan::find_bins)
      .def("sketch", sketch);

  py::class_<Overlap>(module, "Overlap")
      .def(py::init([](const BoostingPlan& plan, py::handle validation) {
             return std::make_unique<Overlap>(plan.overlap_with(to_examples(validation)));
           }),
           py::keep_alive<1, 2>());

  py::class_<BinFinder>(module, "BinFinder")
      .def("most_bytes", &BinFinder::most_bytes)
      .def("questions", [](const BinFinder& finder) { return to_numpy(pack(finder.questions())); })
      .def("answer", [](BinFinder& finder,
                        const Array<double>& filled) { finder.answer(to_sketches(filled)); })
      .def("bins", [](const BinFinder& finder) { return to_numpy(pack(finder.bins())); });
  module.def("merge_sketches", merge_sketches);

  py::class_<RowCoder>(module, "RowCoder")
      .def(py::init([](const BoostingPlan& plan, const Array<double>& bins) {
             return std::make_unique<RowCoder>(plan, to_sketches(bins));
           }),
           py::keep_alive<1, 2>())
      .def("code", code);

  py::class_<ShardTable>(module, "ShardTable")
      .def(py::init<const RowCoder&, size_t, size_t, size_t>(), py::keep_alive<1, 2>())
      .def("add", add)
      .def("fit", fit);
}

}  // namespace vectorforge::python
