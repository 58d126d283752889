#include "unseen_curves.hpp"

#include "../../fitting/tree_parameters.hpp"
#include "../../model/survival_curves.hpp"
#include "../../support/text.hpp"
#include "../../tree/traversal.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// For each tree, whether each training row was out of its bag.
using UnseenFlags = std::vector<std::vector<bool>>;

UnseenFlags repeat_draws(const Model& model, size_t rows, ThreadPool& pool) {
  Numbers units = model.results.numbers_in("oob.units");
  Numbers all_rows = model.results.numbers_in("oob.units_rows");
  if (units.empty()) {
    units.resize(rows), all_rows = {0};
    std::iota(units.begin(), units.end(), 0.0);
  }
  const auto is_valid = [&](double unit) {
    return unit >= -1 && unit <= static_cast<double>(rows);
  };
  if (units.size() != rows || all_rows.size() != 1 || !is_valid(all_rows[0]) || all_rows[0] < 0 ||
      !std::all_of(units.begin(), units.end(), is_valid) ||
      *std::max_element(units.begin(), units.end()) < 0)
    throw InputError("the model's record of the rows that its trees drew is not valid");
  const size_t population = static_cast<size_t>(*std::max_element(units.begin(), units.end())) + 1;

  const ParameterTable table{max_samples_parameter(), seed_parameter()};
  Record stored;
  for (const Parameter& parameter : table) {
    if (const Record::Array* value = model.parameters.find(parameter.name))
      stored.append(parameter.name, *value);
  }
  Parameters parameters(table, stored);
  const RowSampler sampler(parameters, population,
                           model.parameters.numbers_in("bootstrap") != Numbers{0},
                           static_cast<size_t>(all_rows[0]));
  UnseenFlags flags(model.ensemble.trees.size());
  pool.for_each(pool.caller(), flags.size(), [&](Worker& worker, size_t tree) {
    std::vector<bool> is_drawn(population);
    sampler.draw(
        tree, [&](size_t unit) { is_drawn[unit] = true; },
        [&](size_t unit) -> bool { return is_drawn[unit]; });
    for (const double unit : units)
      flags[tree].push_back(unit >= 0 && !is_drawn[static_cast<size_t>(unit)]);
    worker.tick(sampler.count() + rows);
  });
  return flags;
}

// The model has no copy of the table, but other rows would not have the stored risks.
void check_rows(const Model& model, const Table& table, const UnseenFlags& flags, Worker& worker) {
  Numbers sums(table.rows), counts(table.rows);
  std::vector<u32> leaves(table.rows);
  for (size_t t = 0; t < flags.size(); ++t) {
    const FlatTree& tree = model.ensemble.trees[t];
    find_leaves(tree, table, leaves.data(), worker);
    for (size_t row = 0; row < table.rows; ++row) {
      if (flags[t][row]) sums[row] += tree.nodes[leaves[row]].value, ++counts[row];
    }
  }
  const Numbers& risks = model.results.numbers_in("oob.prediction");
  for (size_t row = 0; row < table.rows; ++row) {
    if (counts[row] == 0 ? std::isnan(risks[row])
                         : std::fabs(sums[row] / counts[row] - risks[row]) < 1e-9)
      continue;
    throw InputError("out-of-bag curves need the training rows in their order, but " +
                     row_name(row) +
                     " of X does not have the out-of-bag risk that it had in the fit");
  }
}

}  // namespace

void store_draw_units(const Bagging& bagging, FitContext& fit) {
  const Labels& labels = fit.labels;
  const std::vector<u32> present = weighted_rows(bagging.row_weights(), labels.rows);
  if (present.size() == labels.rows && labels.groups.empty()) return;
  std::optional<Groups> groups;
  if (!labels.groups.empty()) groups.emplace(labels.groups, present);
  Numbers& units = fit.results.numbers("oob.units") = Numbers(labels.rows, -1);
  for (u32 i = 0; i < present.size(); ++i) units[present[i]] = groups ? groups->of[i] : i;
  for (size_t row = 0; row < labels.copy_of.size(); ++row) units[row] = units[labels.copy_of[row]];
  fit.results.numbers("oob.units_rows") = {
      static_cast<double>(present.size() + labels.merged_copies)};
}

void predict_unseen_curves(const Model& model, const Table& table, const GridReader& reader,
                           const Numbers& times, const Runtime& runtime, Matrix out) {
  const size_t rows = model.results.numbers_in("oob.prediction").size();
  if (!model.ensemble.leaves_have_curves() || rows == 0) {
    throw InputError(
        "out-of-bag curves need a forest that was fitted on a survival y with oob_score on");
  }
  if (table.rows != rows) {
    throw InputError("out-of-bag curves need the " + counted(rows, "row", "rows") +
                     " that the forest was fitted on, but X has " + std::to_string(table.rows));
  }
  UnseenFlags flags;
  {
    ThreadPool pool(runtime, rows * model.ensemble.trees.size());
    flags = repeat_draws(model, rows, pool);
    check_rows(model, table, flags, pool.caller());
  }
  predict_pooled_curves(model.ensemble, reader, rows, times, runtime, out,
                        [&](size_t tree, size_t row) -> bool { return flags[tree][row]; });
}

}  // namespace vectorforge
