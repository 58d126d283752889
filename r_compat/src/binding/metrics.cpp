#include "metrics.hpp"

#include "core/data/spelling.hpp"
#include "core/metrics/metrics.hpp"

namespace vectorforge::r {

namespace {

std::optional<MetricVector> to_metric_vector(SEXP given) {
  if (Rf_isNull(given)) return std::nullopt;
  return MetricVector(to_table(field(given, "table")), to_record(field(given, "traits")));
}

}  // namespace

SEXP metric(SEXP name, SEXP y_true, SEXP y_pred, SEXP sample_weight, SEXP positive) {
  return guarded([&] {
    std::vector<MetricInput> columns;
    for (R_xlen_t j = 0; j < Rf_xlength(y_true); ++j) {
      columns.push_back({to_metric_vector(VECTOR_ELT(y_true, j)).value(),
                         to_metric_vector(VECTOR_ELT(y_pred, j)).value(),
                         to_metric_vector(sample_weight), to_metric_vector(positive)});
    }
    return as_r(compute_metric(to_text(name), columns));
  });
}

SEXP confusion_scores(SEXP matrix) {
  return guarded([&] { return as_r(confusion_stats(to_record(matrix))); });
}

SEXP label_texts(SEXP type, SEXP labels) {
  return guarded([&] { return as_r(spell_labels(to_text(type), to_record(labels))); });
}

}  // namespace vectorforge::r
