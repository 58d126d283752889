#include "intervals.hpp"

#include "prediction.hpp"

namespace vectorforge {

namespace {

Numbers predict_numbers(const Ensemble& ensemble, const std::vector<u32>& used, const Table& table,
                        const Runtime& runtime) {
  Numbers values(table.rows);
  predict(ensemble, GridReader(table, used), table.rows, table.width(), Output::value,
          ensemble.rounds(), runtime, {values.data(), 1, 1});
  return values;
}

}  // namespace

void predict_interval(const Model& model, Table table, double coverage, const Runtime& runtime,
                      Matrix out) {
  if (table.rows == 0) return;
  const IntervalModel& intervals = *model.ensemble.intervals;
  const Numbers predictions = predict_numbers(model.ensemble, model.used_features, table, runtime);
  const Ensemble& spread = *intervals.spread;
  spread.features.derive(table, &predictions);
  const std::vector<u32> used =
      used_features({spread.trees.data(), spread.trees.size()}, table.width());
  const Numbers spreads = predict_numbers(spread, used, table, runtime);
  for (size_t side = 0; side < 2; ++side) {
    const double error = intervals.errors.at((side ? 1 + coverage : 1 - coverage) / 2);
    for (size_t row = 0; row < table.rows; ++row) {
      out(row, side) =
          std::clamp(predictions[row] + spreads[row] * error, intervals.lowest, intervals.highest);
    }
  }
}

}  // namespace vectorforge
