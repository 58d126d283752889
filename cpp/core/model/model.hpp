// A fitted tree model.
#pragma once

#include "../data/matching.hpp"
#include "ensemble.hpp"

namespace vectorforge {

// It never changes once it is made, so any number of threads may use it.
struct Model {
  Model(std::string learner, Record stored_parameters, Schema columns, Classes labels,
        Ensemble trees, Record fit_results = {});

  size_t feature_count() const { return ensemble.features.size(schema); }
  const Feature& feature(size_t index) const { return ensemble.features.describe(schema, index); }
  // Whether some split tests the column, or a feature that is derived from it other than by its
  // words.
  bool splits_on(size_t column) const;
  // Binds a table that the model is asked about to its schema.
  void bind(Table& table) const;

  bool is_ranker() const { return parameters.has_word("loss", "lambdarank"); }
  bool is_scorecard() const { return results.find("card.classes") != nullptr; }

  // From now on, predictions compile the trees only once. Whoever answers a user's query calls it.
  void keep_compiled_trees() const;
  // Whether a label of a column of categories is sure to be unseen, however it is matched.
  bool lacks_label(size_t column, const std::string& label, const Host& host) const;

  std::string type;   // the class name in Python and in R, such as "RandomForest"
  Record parameters;  // from Parameters::stored(); an absent one was None, or played no part
  Schema schema;
  Classes classes;
  Ensemble ensemble;
  Record results;   // what the fit found besides the trees, in sections such as "cv." and "oob."
  Record metadata;  // the user's own, from a model file; see stored_metadata

  // These are derived once from the fields above, to make prediction fast.
  ClassCosts costs;
  std::vector<u32> used_features;
  bool reads_only_numbers;
  Memo<std::map<size_t, LabelKeys>> label_keys;  // by column
};

}  // namespace vectorforge
