#include "fit.hpp"

#include "../baselines/array_parameters.hpp"
#include "../io/storage.hpp"
#include "../learners/label_parameters.hpp"
#include "../support/text.hpp"

namespace vectorforge {

Fit fit_model(FitRequest request, const Runtime& runtime) {
  const Learner* learner = find_learner(request.type);
  if (!learner) throw InputError("there is no model " + quoted(request.type));
  Parameters parameters(learner->parameters, std::move(request.parameters));
  Table& table = request.training.table;
  Schema schema = Schema::learn(table);
  learner->labels.check(request.training.labels, learner->name);
  const Labels labels = read_labels(std::move(request.training.labels), table.rows, parameters);

  FitContext fit{table, schema, labels, parameters, runtime, std::move(request.extras), {}};
  Ensemble ensemble = learner->fit(fit);
  return {loadable(Model(learner->name, parameters.stored(), std::move(schema),
                         labels.target().classes, std::move(ensemble), std::move(fit.results))),
          labels.target().example_row};
}

Record parameter_table(const std::string& type) {
  if (const Learner* learner = find_learner(type)) return describe_parameters(learner->parameters);
  return describe_parameters(array_parameters(array_type(type)));
}

}  // namespace vectorforge
