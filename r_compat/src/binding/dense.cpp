#include "dense.hpp"

#include "core/baselines/least_squares.hpp"

namespace vectorforge::r {

namespace {

Numbers copy_doubles(SEXP values) {
  if (TYPEOF(values) != REALSXP) throw InputError("expected a vector of doubles");
  const double* first = static_cast<const double*>(cells_of(values));
  return {first, first + Rf_xlength(values)};
}

HostOperation to_operation(SEXP function) {
  return [function](const Numbers& vectors, size_t count) {
    const auto argument = make_matrix(vectors.size() / count, count);
    std::copy(vectors.begin(), vectors.end(), argument.second.data);
    const cpp11::sexp call = cpp11::safe[Rf_lang2](function, argument.first);
    const cpp11::sexp result = cpp11::safe[Rf_eval](call, R_BaseEnv);
    return copy_doubles(result);
  };
}

}  // namespace

SEXP logistic_fit(SEXP design, SEXP targets, SEXP classes) {
  return guarded([&] {
    const auto operation = [&](const char* name) { return to_operation(field(design, name)); };
    const DesignMatrix matrix{static_cast<size_t>(Rf_asInteger(field(design, "columns"))),
                              operation("times"), operation("transposed_times"),
                              operation("scaled_grams"), operation("eigen")};
    return as_r(fit_logistic(matrix, copy_doubles(targets),
                             static_cast<size_t>(Rf_asInteger(classes)), make_runtime(R_NilValue)));
  });
}

SEXP least_squares_fit(SEXP system, SEXP rows, SEXP sd, SEXP penalty) {
  return guarded([&] {
    const auto operation = [&](const char* name) { return to_operation(field(system, name)); };
    return as_r(fit_least_squares(operation, static_cast<size_t>(Rf_asInteger(rows)),
                                  copy_doubles(sd), Rf_asReal(penalty)));
  });
}

}  // namespace vectorforge::r
