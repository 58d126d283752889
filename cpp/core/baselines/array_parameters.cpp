#include "array_parameters.hpp"

#include <map>

namespace vectorforge {

const ParameterTable& array_parameters(ArrayType type) {
  static const ParameterTable none;
  static const ParameterTable encoder{
      {"booleans", Parameter::numbers, kNone, between(0, 1),
       "Set by the host: which columns hold true and false."},
  };
  static const std::map<ArrayType, ParameterTable> tables{
      {ArrayType::standard_scaler,
       {
           {"mean", Parameter::numbers, kNone, {}, "Each column's mean, in place of a fit."},
           {"sd", Parameter::numbers, kNone, {}, "Each column's standard deviation, with `mean`."},
       }},
      {ArrayType::label_encoder, encoder},
      {ArrayType::one_hot_encoder, encoder},
      {ArrayType::knn,
       {
           {"k", Parameter::integer, 5, at_least(1), "The number of neighbours."},
           {"mode", Parameter::word, kNone, one_of({"classification", "regression"}),
            "Whether y holds classes or numbers. None takes only a y that is clearly classes."},
           n_jobs_parameter(),
       }},
      {ArrayType::kmeans,
       {
           {"k", Parameter::integer, 3, at_least(1), "The number of clusters."},
           {"n_init", Parameter::integer, 10, at_least(1), "The number of runs."},
           {"max_iter", Parameter::integer, 300, at_least(1), "The most iterations in a run."},
           {"tol", Parameter::number, 1e-4, at_least(0),
            "The movement of the centres at which a run ends, relative to the columns' variance."},
           {"seed", Parameter::integer, 42, at_least(0), "The seed of the starting centres."},
           n_jobs_parameter(),
       }},
      {ArrayType::pca,
       {{"n_components", Parameter::integer, 2, at_least(1), "The number of axes to keep."}}},
      {ArrayType::ridge,
       {{"lambda", Parameter::number, 1, at_least(0),
         "The penalty on the sum of the squared coefficients."}}},
  };
  const auto found = tables.find(type);
  return found == tables.end() ? none : found->second;
}

Record checked_parameters(ArrayType type, const Record& given) {
  const ParameterTable& table = array_parameters(type);
  Parameters parameters(table, given);
  for (const Parameter& row : table) {
    if (row.name == "n_jobs") continue;
    if (row.type == Parameter::integer) parameters.integer(row.name);
    if (row.type == Parameter::number) parameters.number(row.name);
    if (row.type == Parameter::word && parameters.has(row.name)) parameters.word(row.name);
  }
  if (type == ArrayType::knn && !parameters.has("mode"))
    parameters.resolve("mode", "classification");
  if (type == ArrayType::ridge && std::isinf(parameters.number("lambda")))
    parameters.reject("lambda", "finite");
  return parameters.stored();
}

}  // namespace vectorforge
