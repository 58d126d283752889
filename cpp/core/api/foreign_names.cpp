#include "foreign_names.hpp"

#include "../support/text.hpp"

#include <algorithm>

namespace vectorforge {
namespace {

struct Translation {
  const char* theirs;  // names, each between spaces
  const char* ours;    // the argument that does the job, or null if none is needed
  const char* detail = "";
};

// From LightGBM, XGBoost, CatBoost, scikit-learn, rpart, ranger and randomForest. The first row
// that names an argument of the model's is taken.
constexpr Translation kTranslations[] = {
    {" n_estimators num_iterations num_iteration num_boost_round num_round num_rounds num_trees "
     "nrounds iterations max_iter n_iter num.trees ntree n.trees trees num_parallel_tree ",
     "ntrees"},
    {" num_leaves max_leaves maxnodes ", "max_leaf_nodes",
     ", and set max_depth to None or NULL for no other limit"},
    {" random_state random_seed bagging_seed ", "seed"},
    {" eval_set valid_sets valids evals watchlist eval_X eval_y X_val y_val eval_sample_weight "
     "sample_weight_eval_set eval_group eval_qid eval_init_score ",
     "validation", ", which holds X and y, and then any weights, offset and groups"},
    {" eta shrinkage shrinkage_rate learn_rate ", "learning_rate"},
    {" depth maxdepth max.depth tree_depth interaction.depth ", "max_depth"},
    {" min_child_samples min_data_in_leaf min_data minbucket min.bucket nodesize n.minobsinnode ",
     "min_samples_leaf"},
    {" min_child_weight min_sum_hessian_in_leaf ", "min_samples_leaf", ", which counts rows"},
    {" minsplit min.node.size min_n ", "min_samples_split"},
    {" reg_lambda lambda_l2 lambda l2_leaf_reg ", "l2_regularization"},
    {" reg_alpha lambda_l1 alpha ", "l2_regularization",
     ", as there is no L1 penalty, or quantile for that of a quantile loss"},
    {" min_split_gain min_gain_to_split gamma min_split_loss ", "min_impurity_decrease"},
    {" min_split_gain min_gain_to_split gamma min_split_loss ", "l2_regularization",
     " or max_leaf_nodes to hold trees back"},
    {" subsample bagging_fraction sample.fraction sampsize bag.fraction ", "max_samples"},
    {" subsample_freq bagging_freq ", "max_samples", " alone, which draws anew for each tree"},
    {" max_features colsample_bytree colsample_bynode colsample_bylevel feature_fraction "
     "feature_fraction_bynode rsm ",
     "mtry", ", a count or a share of the columns, which each node draws"},
    {" max_bin border_count ", "max_bins"},
    {" objective obj fobj loss_function distribution criterion ", "loss"},
    {" objective loss_function splitrule ", "criterion"},
    {" loss ", "cost", " for a matrix of losses, or criterion"},
    {" eval_metric feval metrics scoring ", "metric"},
    {" early_stopping early_stopping_round n_iter_no_change stopping_rounds od_wait ",
     "early_stopping_rounds"},
    {" num_threads nthread thread_count num.threads ", "n_jobs"},
    {" monotone_constraints ", "monotonic_cst"},
    {" interaction_constraints ", "interaction_cst"},
    {" scale_pos_weight is_unbalance class_weights auto_class_weights class.weights classwt ",
     "class_weight", ", or cost, which leaves the probabilities true"},
    {" tweedie_variance_power ", "tweedie_power"},
    {" quantile_alpha ", "quantile"},
    {" init_model xgb_model keep_training_booster ", "warm_start",
     " on a fitted or an imported model"},
    {" group qid group_id ", "groups",
     ", with the group or query of each row and not the sizes of the queries"},
    {" init_score base_margin baseline ", "offset"},
    {" weight weights case.weights ", "sample_weight"},
    {" weight sample_weight case.weights ", "weights"},
    {" num_iteration iteration_range ntree_limit ntree_end ", "ntrees"},
    {" cp ", "ccp_alpha", ", or prune(tree, cp = )"},
    {" xval ", "folds"},
    {" method ", "mode", " or criterion"},
    {" classification ", "mode", " = \"classification\""},
    {" maxsurrogate usesurrogate ", "surrogates"},
    {" parms ", "criterion", ", class_weight or cost"},
    {" control ", "min_samples_leaf", ", max_depth and the like"},
    {" data new_data ", "newdata"},
    {" interval ", "type", " = \"interval\""},
    {" level ", "coverage"},
    {" replace ", "bootstrap"},
    {" importance ", "oob_importance", " = TRUE"},
    {" quantreg ", "keep_targets", " = TRUE"},
    {" categorical_feature categorical_features cat_features enable_categorical "
     "respect.unordered.factors ",
     nullptr,
     "text, factors and Categoricals are read as categories, so give those columns such a type"},
    {" verbose verbosity silent verbose_eval ", nullptr,
     "a fit is quiet, and callbacks or history() show its rounds"},
    {" boosting_type boosting booster tree_method grow_policy device force_col_wise force_row_wise "
     "num_class deterministic importance_type ",
     nullptr, "leave it out, as there is no such choice"},
    {" params ", nullptr, "give each parameter as an argument of its own"},
    {" probability ", nullptr, "use predict(type = \"prob\"), or predict_proba"},
    {" raw_score output_margin ", nullptr, "use predict_raw"},
    {" pred_leaf ", nullptr, "use apply"},
    {" pred_contrib pred_contribs ", nullptr, "use explain"},
};

}  // namespace

std::string unknown_argument(const std::string& callee, const std::string& name, const Texts& known,
                             const Texts& others) {
  const std::string opening = callee + " has no argument " + quoted(name) + "; ";
  const auto has = [](const Texts& names, const std::string& one) {
    return std::find(names.begin(), names.end(), one) != names.end();
  };
  const std::string elsewhere = has(known, "X") ? " to the constructor" : " to fit";
  if (has(others, name)) return opening + "give it" + elsewhere;
  for (const auto& [theirs, ours, detail] : kTranslations) {
    if (std::string_view(theirs).find(' ' + name + ' ') == std::string_view::npos) continue;
    if (!ours) return opening + detail;
    if (has(known, ours)) return opening + "use " + ours + detail;
    if (has(others, ours)) return opening + "give " + ours + elsewhere + detail;
  }
  return opening + "its arguments are " + join(known, ", ");
}

}  // namespace vectorforge
