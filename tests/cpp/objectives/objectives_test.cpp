// These tests run over the registry, so a new objective gets them without being named here.
#include "core/objectives/registry.hpp"
#include "fixtures.hpp"

namespace {

// A ranking has no loss of a row, and a function needs a host. The Python tests cover both.
Texts smooth_objectives() {
  Texts names;
  for (const std::string& name : objective_names()) {
    if (name != "lambdarank" && name != kFunction) names.push_back(name);
  }
  return names;
}

// An objective on 41 rows, with every row at its initial scores.
struct Start {
  explicit Start(const std::string& name) {
    Random random(4);
    const bool classes = name == "log_loss";
    y = random_values(41, classes ? 3 : 50, random);
    for (double& value : y) value += classes ? 0 : random.fraction();
    target.emplace(labels_of(y), classes ? Mode::classification : Mode::regression);
    events = random_values(y.size(), 2, random);
    target->is_survival = name == "cox";
    Parameters parameters(
        find_learner("GradientBoosting")->parameters,
        name == "quantile" ? record_of({{"quantile", 0.3}}) : record_of({{"loss", name.c_str()}}));
    objective = read_objective(parameters, *target);
    rows = {y.size(), target->values(), target->class_of.data(), {}, {}};
    if (target->is_survival) rows.set_events(events.data());
    set_scores(*objective, rows, objective->initial_scores(rows, {}, pool.caller()));
    update_predictions(*objective, rows, pool.caller());
    objective->couple(rows, {}, pool.caller());
    objective->update(rows, {}, pool.caller());
  }

  // The summed loss if the first output's scores of some rows were `step` higher.
  double loss_after(double step, RowRange range) {
    ScoredRows moved = rows;
    for (size_t row = range.begin; row < range.end; ++row) moved.scores[row] += step;
    update_predictions(*objective, moved, pool.caller());
    return objective->sum_losses(moved, {},
                                 objective->couples_rows() ? RowRange{0, rows.count} : range);
  }

  const Runtime runtime;
  ThreadPool pool{runtime, 0};
  Numbers y, events;
  std::optional<Target> target;
  std::unique_ptr<Objective> objective;
  ScoredRows rows;
};

}  // namespace

TEST_CASE("gradients are the slopes of the loss, up to one positive factor") {
  for (const std::string& name : smooth_objectives()) {
    CAPTURE(name);
    Start start(name);
    std::vector<GradientPair> pairs(start.rows.count);
    start.objective->gradients(start.rows, 0, {0, pairs.size()}, pairs.data());
    double factor = 0;
    for (size_t row = 0; row < pairs.size(); ++row) {
      if (pairs[row].gradient == 0) continue;  // at a kink, or censored before any event
      CHECK(pairs[row].hessian > 0);
      const double slope =
          (start.loss_after(1e-6, {row, row + 1}) - start.loss_after(-1e-6, {row, row + 1})) / 2e-6;
      if (factor == 0) factor = slope / pairs[row].gradient;
      CHECK(slope == doctest::Approx(factor * pairs[row].gradient).epsilon(1e-5));
    }
    CHECK(factor > 0);
  }
}

TEST_CASE("boosting lowers every loss, and y times a power of two changes only the unit") {
  for (const std::string& name : smooth_objectives()) {
    CAPTURE(name);
    if (name == "cox") continue;  // It has no unit, and its loss does not approach 0.
    const Start start(name);
    const bool classes = start.target->is_classification();
    const std::vector<Numbers> X{start.y};
    const auto boost = [&](int exponent) {
      Numbers y = start.y;
      for (double& value : y) value = std::ldexp(value, exponent);
      const Record parameters = record_of({{"loss", name.c_str()},
                                           {"mode", classes ? "classification" : "regression"},
                                           {"ntrees", 40},
                                           {"min_samples_leaf", 3}});
      return fit("GradientBoosting", parameters, X, {labels_of(y)});
    };
    const Model model = boost(0);
    const Numbers& history = model.results.numbers_in("history.training");
    CHECK(history.back() < history.front() / 4);
    if (classes) continue;
    const Numbers plain = query(model, "value", X), huge = query(boost(700), "value", X);
    for (size_t i = 0; i < plain.size(); ++i) {
      CHECK(std::ldexp(huge[i], -700) == doctest::Approx(plain[i]).epsilon(1e-9));
    }
  }
}
