#include "tree_planning.hpp"

#include "../support/text.hpp"
#include "../tree/planning/lookahead.hpp"
#include "../tree/planning/optimal.hpp"
#include "../tree/planning/optimal_work.hpp"

namespace vectorforge {

void read_planning(Parameters& parameters, TreeOptions& options) {
  const std::string splitter = parameters.word("splitter");
  const Criterion& criterion = *options.criterion;
  const bool is_optimal = splitter == "optimal";
  if (!is_optimal && splitter != "lookahead") {
    if (criterion.plain_loss() != PlainLoss::misclassification) return;
    throw InputError(
        "criterion=\"misclassification\" needs splitter=\"lookahead\" or \"optimal\", because most "
        "single splits leave the errors as they are");
  }
  options.planning = is_optimal ? Planning::optimal : Planning::lookahead;
  const auto refuse_if = [&](bool is_given, const std::string& what) {
    if (is_given) throw InputError("splitter=" + quoted(splitter) + " does not go with " + what);
  };
  refuse_if(!criterion.has_leaf_losses(), "a survival y, whose leaves have no loss to compare");
  refuse_if(!options.monotonic.empty(), "monotonic_cst");
  refuse_if(options.draws_features, "mtry");
  refuse_if(options.max_leaf_nodes != kUnlimited, "max_leaf_nodes; use max_depth or ccp_alpha");
  refuse_if(options.min_impurity_decrease > 0,
            "min_impurity_decrease, since a good split may gain little by itself; use ccp_alpha");
  if (!is_optimal) return;
  const std::string advice = "; use splitter=\"lookahead\"";
  refuse_if(!criterion.plain_loss(),
            "several columns of y, or with a criterion for numbers but \"squared_error\"" + advice);
  refuse_if(options.min_samples_split > 2 * options.min_samples_leaf,
            "min_samples_split; use min_samples_leaf");
  refuse_if(options.min_weight_fraction_leaf > 0, "min_weight_fraction_leaf" + advice);
}

TreeBuilder::MakeSplitter plan_splitters(const TrainingSet& data, const Sample& sample,
                                         double alpha, size_t trees, ThreadPool& pool,
                                         TreeOptions& options) {
  if (options.planning == Planning::greedy) return {};
  if (options.planning == Planning::lookahead) return lookahead_splitters(data, options, pool);
  check_optimal_work(data, sample, options, trees);
  // With `cost`, alpha is in its units, and so is no part of an impurity.
  if (!data.labels.costs.is_given() ||
      options.criterion->plain_loss() == PlainLoss::misclassification) {
    const Span<const u32> rows{sample.rows.data(), sample.rows.size()};
    const NodeWeights weights(sample.weights, rows);
    options.split_cost = std::ldexp(alpha, -options.criterion->loss_exponent()) *
                         static_cast<double>(weights.total(rows)) * weights.unit();
  }
  return optimal_splitters();
}

}  // namespace vectorforge
