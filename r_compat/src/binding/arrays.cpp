#include "arrays.hpp"

#include "core/baselines/array_model.hpp"
#include "core/baselines/composite.hpp"
#include "core/baselines/linear.hpp"

namespace vectorforge::r {

namespace {

size_t to_size(SEXP number) { return static_cast<size_t>(Rf_asReal(number)); }

}  // namespace

SEXP arrays_fit(SEXP type, SEXP parameters, SEXP data, SEXP has_y, SEXP n_jobs) {
  return guarded([&] {
    const bool supervised = Rf_asLogical(has_y) == TRUE;
    Examples examples = supervised ? to_examples(data) : Examples{to_table(data), {}};
    const auto y = supervised ? std::optional(examples.y()) : std::nullopt;
    return as_r(
        fit_arrays(to_text(type), to_record(parameters), examples.table, y, make_runtime(n_jobs)));
  });
}

SEXP arrays_query(SEXP model, SEXP table, SEXP probabilities, SEXP n_jobs) {
  return guarded([&] {
    const ArrayQuery call(to_record(model), to_table(table), Rf_asLogical(probabilities) == TRUE);
    const auto result = make_matrix(call.rows(), call.width());
    call.run(make_runtime(n_jobs), result.second);
    return result.first;
  });
}

SEXP arrays_check(SEXP model) {
  return guarded([&] {
    check_fitted_arrays(to_record(model));
    return R_NilValue;
  });
}

SEXP arrays_pack(SEXP model) {
  return guarded([&] { return as_raw(pack_arrays(to_record(model))); });
}

SEXP arrays_unpack(SEXP bytes) {
  return guarded([&] { return as_r(unpack_arrays(to_bytes(bytes))); });
}

SEXP composite_pack(SEXP arrays, SEXP steps) {
  return guarded([&] {
    std::vector<std::string_view> files;
    for (R_xlen_t i = 0; i < Rf_xlength(steps); ++i)
      files.push_back(to_bytes(VECTOR_ELT(steps, i)));
    const Envelope envelope = pack_composite(to_record(arrays), files);
    return as_list({"head", "tail"}, {as_raw(envelope.head), as_raw(envelope.tail)});
  });
}

SEXP composite_unpack(SEXP bytes) {
  return guarded([&] {
    const Composite composite = unpack_composite(to_bytes(bytes));
    std::vector<cpp11::sexp> files;
    for (const std::string& step : composite.steps) files.push_back(as_raw(step));
    return as_list({"arrays", "steps"},
                   {as_r(composite.arrays), as_list(Texts(files.size()), files)});
  });
}

SEXP linear_finish(SEXP fit) {
  return guarded([&] { return as_r(finish_linear_fit(to_record(fit))); });
}

SEXP best_k(SEXP data, SEXP arguments, SEXP n_jobs) {
  return guarded([&] {
    Examples examples = to_examples(data);
    return as_r(Numbers{
        find_best_k(examples.table, examples.y(), to_record(arguments), make_runtime(n_jobs))});
  });
}

SEXP row_split(SEXP rows, SEXP arguments) {
  return guarded([&] {
    const RowSplit split = split_rows(to_size(rows), to_record(arguments));
    return as_list({"order", "training"},
                   {as_positions(split.order), as_r(Numbers{static_cast<double>(split.training)})});
  });
}

SEXP varying(SEXP table, SEXP arguments, SEXP n_jobs) {
  return guarded([&] {
    return as_positions(
        varying_columns(to_table(table), to_record(arguments), make_runtime(n_jobs)));
  });
}

}  // namespace vectorforge::r
