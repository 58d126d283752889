#include "single_tree.hpp"

#include "cross_validation.hpp"

namespace vectorforge {

namespace {

Record path_table(const std::vector<PruningStep>& steps, const Loss& loss) {
  Record table;
  Numbers &alphas = table.numbers("ccp_alphas"), &impurities = table.numbers("impurities");
  Numbers& leaves = table.numbers("leaves");
  for (const PruningStep& step : steps) {
    alphas.push_back(std::ldexp(step.alpha, loss.exponent()));
    impurities.push_back(std::ldexp(step.impurity, loss.exponent()));
    leaves.push_back(static_cast<double>(step.leaves));
  }
  return table;
}

Record cross_validation_table(const CrossValidation& result, const Loss& loss) {
  Record table = path_table(result.steps, loss);
  for (size_t k = 0; k < result.steps.size(); ++k) {
    table.numbers("error").push_back(std::ldexp(result.error[k], loss.exponent()));
    table.numbers("standard_error")
        .push_back(std::ldexp(result.standard_error[k], loss.exponent()));
    table.numbers("chosen").push_back(k == result.chosen);
  }
  return table;
}

}  // namespace

FlatTree prune_at(const FlatTree& tree, double alpha, const Schema& schema,
                  const Ensemble& ensemble) {
  return Pruner(tree, ensemble.trees_have_classes())
      .prune(std::ldexp(alpha, -ensemble.loss.exponent()), schema, ensemble.loss);
}

Record pruning_path(const Ensemble& ensemble) {
  return path_table(Pruner(ensemble.trees[0], ensemble.trees_have_classes()).path(), ensemble.loss);
}

Ensemble fit_single_tree(FitContext& fit) {
  Parameters& parameters = fit.parameters;
  const size_t rows = fit.table.rows, features = fit.table.columns.size();
  TreeOptions options = read_tree_options(parameters, fit.schema, fit.target);
  const bool validates = parameters.is_text("ccp_alpha", "cv");
  const double alpha = validates ? 0 : parameters.number("ccp_alpha", 0);
  if (validates) parameters.choice("ccp_alpha", {"cv"});
  const Random random = read_optional_draws(parameters, options, validates).derive(Purpose::tree);

  ThreadPool pool(fit.runtime, rows * features);
  const TrainingSet data(fit.table, fit.schema, pool);
  Sample sample(fit.target, Weights::from(std::move(fit.weights)), rows);
  TreeBuilder builder(data, options, pool);
  Ensemble ensemble;
  ensemble.loss = options.loss, ensemble.classes = sample.classes;
  FlatTree tree = builder.grow(sample, random);

  if (validates) {
    const Pruner pruner(tree, ensemble.trees_have_classes());
    const CrossValidation result =
        cross_validate(pruner, data, sample, options.loss, builder, random);
    fit.results.add_section("cv.", cross_validation_table(result, options.loss));
    tree = pruner.prune(result.steps[result.chosen].alpha, fit.schema, options.loss);
  } else if (alpha > 0) {
    tree = prune_at(tree, alpha, fit.schema, ensemble);
  }
  ensemble.trees.push_back(std::move(tree));
  return ensemble;
}

}  // namespace vectorforge
