#include "implied_loss.hpp"

#include "../data/mode.hpp"

namespace vectorforge {

static bool are_counts(const Labels& labels) {
  const std::vector<u32> rows = weighted_rows({labels.weights}, labels.rows);
  return std::all_of(rows.begin(), rows.end(), [y = labels.target().values()](u32 row) {
    return y[row] >= 0 && y[row] == std::floor(y[row]);
  });
}

Record with_implied_loss(const Learner& learner, Record parameters,
                         const std::vector<LabelColumn>& columns, size_t rows,
                         const Model* earlier) {
  const auto is_offset = [](const LabelColumn& given) { return given.role == Role::offset; };
  if (!learner.labels.offsets || std::none_of(columns.begin(), columns.end(), is_offset))
    return parameters;
  const std::string name = learner.boosts_gradients ? "loss" : "criterion";
  Parameters given(learner.parameters, parameters);
  if (given.has(name) || given.has("quantile")) return parameters;
  const Labels labels(columns, rows, read_mode(given));
  if (labels.target().mode() != Mode::regression) return parameters;

  if (earlier) {
    const auto* kept = std::get_if<Texts>(earlier->parameters.find(name));
    if (kept && !earlier->ensemble.classifies()) parameters.texts(name) = *kept;
    return parameters;
  }
  const bool counts = are_counts(labels);
  if (counts) parameters.texts(name) = {"poisson"};
  // A tree or a forest takes an offset with no other loss, and says so itself.
  if (!learner.boosts_gradients) return parameters;
  const auto is_logarithm = [](double offset) { return !(std::fabs(offset) > 100); };
  if (counts && std::all_of(labels.offsets.begin(), labels.offsets.end(), is_logarithm))
    return parameters;
  throw InputError(
      counts ? "y is counts, so offset must be a logarithm, such as log(exposure), from -100 to "
               "100; if it adds to y, give loss=\"squared_error\""
             : "y is not counts, so an offset needs its loss named: loss=\"gamma\", \"tweedie\" or "
               "\"poisson\" if it is the logarithm of an exposure, or \"squared_error\" if it adds "
               "to y");
}

}  // namespace vectorforge
