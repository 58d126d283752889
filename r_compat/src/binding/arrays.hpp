// Entry points for core/baselines.
#pragma once

#include "convert.hpp"

namespace vectorforge::r {

// `data` is from read_examples() if `has_y`, and otherwise from read_table().
SEXP arrays_fit(SEXP type, SEXP parameters, SEXP data, SEXP has_y, SEXP n_jobs);
SEXP arrays_query(SEXP model, SEXP table, SEXP probabilities, SEXP n_jobs);
SEXP arrays_check(SEXP model);
SEXP arrays_pack(SEXP model);
SEXP arrays_unpack(SEXP bytes);
// `steps` is a list of raw vectors.
SEXP composite_pack(SEXP arrays, SEXP steps);
SEXP composite_unpack(SEXP bytes);
SEXP linear_finish(SEXP fit);
SEXP best_k(SEXP data, SEXP arguments, SEXP n_jobs);
SEXP row_split(SEXP rows, SEXP arguments);
SEXP varying(SEXP table, SEXP arguments, SEXP n_jobs);

}  // namespace vectorforge::r
