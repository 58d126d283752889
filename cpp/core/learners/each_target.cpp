#include "each_target.hpp"

#include "../support/text.hpp"

namespace vectorforge {

Examples validation_for(const Examples& all, const Labels& training, size_t j) {
  Examples own{all.table, {}};
  std::vector<const LabelColumn*> targets;
  for (const LabelColumn& column : all.labels) {
    if (column.role == Role::target) targets.push_back(&column);
  }
  if (targets.size() != training.targets.size()) {
    throw InputError("in the validation set, y must have the " +
                     counted(training.targets.size(), "column", "columns") + " of the training y");
  }
  const std::string& name = training.targets[j].name;
  const auto has_name = [&](const LabelColumn* column) { return column->name == name; };
  const auto found = name.empty() || targets[j]->name.empty()
                         ? targets.begin() + static_cast<std::ptrdiff_t>(j)
                         : std::find_if(targets.begin(), targets.end(), has_name);
  if (found == targets.end())
    throw InputError("in the validation set, y has no column " + quoted(name));
  own.labels.push_back(**found);
  std::copy_if(all.labels.begin(), all.labels.end(), std::back_inserter(own.labels),
               [](const LabelColumn& column) { return column.role != Role::target; });
  return own;
}

namespace {

Model booster_of(const Model& model, size_t j) {
  const Ensemble& all = model.ensemble;
  const ScoreSum& sum = *all.combined_by<ScoreSum>();
  Ensemble own = start_ensemble(ScoreSum(sum.link, {sum.initial_scores[j]}), nullptr, 0);
  own.features = all.features;
  for (size_t t = j; t < all.trees.size(); t += all.trees_per_round())
    own.trees.push_back(all.trees[t]);
  return {model.type, model.parameters, model.schema, {}, std::move(own)};
}

FlatTree leaf_of_zero(const FitContext& fit) {
  TreeWriter writer(fit.schema, 0);
  Node leaf;
  leaf.rows = static_cast<u32>(fit.table.rows), leaf.weight = leaf.rows;
  writer.add_leaf(leaf);
  return writer.finish();
}

// A booster that has ended stays as it was at its last round.
void add_mean_history(const std::vector<Record>& parts, const std::vector<Ensemble>& boosters,
                      size_t rounds, Record& results) {
  for (size_t j = 0; j < parts.size(); ++j) {
    const Record history = parts[j].section("history.");
    for (const auto& [name, array] : history.entries) {
      Numbers& mean = results.numbers("history." + name);
      mean.resize(rounds + 1);
      for (size_t round = 0; round <= rounds; ++round) {
        mean[round] += std::get<Numbers>(array)[std::min(round, boosters[j].rounds())] /
                       static_cast<double>(parts.size());
      }
    }
  }
}

}  // namespace

Ensemble boost_each_target(FitContext& fit, Ensemble (*fit_one)(FitContext&)) {
  if (fit.target().is_classification()) {
    throw InputError(
        "GradientBoosting takes several columns of y only if they are numbers; for classes, use "
        "RandomForest or fit a model for each column");
  }
  if (fit.parameters.raw_numbers("quantile").size() > 1)
    fit.parameters.reject("quantile", "one number for several columns of y");
  const size_t count = fit.labels.targets.size();
  std::vector<Ensemble> boosters;
  std::vector<Record> results;
  size_t rounds = 0;
  for (size_t j = 0; j < count; ++j) {
    // Reading parameters settles them, so every target but the last reads a copy.
    Parameters copy = fit.parameters;
    const Labels labels = fit.labels.with_target(fit.labels.targets[j]);
    const Outcome plain;
    FitContext own{fit.table,   fit.schema, labels,
                   labels,      plain,      j + 1 < count ? copy : fit.parameters,
                   fit.runtime, {},         {}};
    own.extras.is_fallback = fit.extras.is_fallback, own.extras.derived = fit.extras.derived;
    if (fit.extras.validation)
      own.extras.validation = validation_for(*fit.extras.validation, fit.labels, j);
    std::optional<Model> earlier;
    if (fit.extras.earlier)
      own.extras.earlier = &earlier.emplace(booster_of(*fit.extras.earlier, j));
    try {
      rounds = std::max(rounds, boosters.emplace_back(fit_one(own)).rounds());
    } catch (const InputError& error) {
      throw InputError("for the column " + quoted(target_name(labels.target().name, j)) +
                       " of y, " + error.what());
    }
    results.push_back(std::move(own.results));
  }

  add_mean_history(results, boosters, rounds, fit.results);
  ScoreSum sum(boosters[0].combined_by<ScoreSum>()->link, {});
  for (size_t j = 0; j < count; ++j) {
    sum.initial_scores.push_back(boosters[j].combined_by<ScoreSum>()->initial_scores[0]);
    boosters[j].trees.resize(rounds, leaf_of_zero(fit));
    fit.results.add_section("output" + std::to_string(j) + ".boosters.",
                            results[j].section("boosters."));
  }
  Ensemble joined = start_ensemble(std::move(sum), nullptr, 0, fit.outcome);
  for (size_t round = 0; round < rounds; ++round) {
    for (Ensemble& booster : boosters) joined.trees.push_back(std::move(booster.trees[round]));
  }
  return joined;
}

}  // namespace vectorforge
