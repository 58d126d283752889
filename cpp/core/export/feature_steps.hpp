// The features that a tree model splits on, as steps of a Program. The derived ones follow
// model/derived_feature.hpp operation by operation, so that they round alike.
#pragma once

#include "../model/model.hpp"
#include "formulas.hpp"

#include <map>

namespace vectorforge {

// A model and its fallbacks share these, so each feature is computed once.
class FeatureSteps {
 public:
  // Of the derived features, only those that a prediction reads get steps.
  FeatureSteps(Program& program, const Model& model, const ExportedColumns& columns);

  // A number, or a label for `look_up`. For a term of a formula it is the term_argument.
  Value operator[](size_t feature) const { return values_[feature]; }
  // The threshold on that value that stands for a split's threshold on the feature.
  double threshold(size_t feature, double own) const;

 private:
  // The labels of a column that some feature looks up, numbered from 1. A missing label is 0.
  struct LabelCodes {
    std::map<u32, double> by_key_part{{0, 0}};
    std::optional<Value> value;  // of the row, once there is a step for it
    // The code of every other label, which is the highest.
    double other() const { return static_cast<double>(by_key_part.size()); }
  };

  Value number(u32 column);
  Value label_code(u32 column);
  Value derive(const DerivedFeature& feature);
  Value direction(const DerivedFeature& feature);
  Value number_of_key(const DerivedFeature& feature);
  void add_words(u32 column, const std::vector<u32>& features);
  const DerivedFeature& derived(u32 feature) const;

  Program& program_;
  const Model& model_;
  Values values_;
  std::map<size_t, const Term*> terms_;  // of the columns that are computed from their sources
  std::map<u32, Value> term_values_;
  std::map<u32, LabelCodes> codes_;  // by column
};

}  // namespace vectorforge
