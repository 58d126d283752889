// What a tree minimises. Each criterion is one file in criteria/, and one line in its table.
#pragma once

#include "../support/buffer.hpp"
#include "../support/parameters.hpp"
#include "node.hpp"
#include "weighted.hpp"

namespace vectorforge {

struct BuildContext;
struct TreeOptions;
class Splitter;

// All that a model file stores of its criterion.
struct CriterionSettings {
  std::string name;
  double quantile = 0.5;
  int target_exponent = 0;  // see Target::scale_exponent
};

// One worker's memory for fitting leaves.
struct LeafScratch {
  std::vector<i64> class_weights;  // all zero between calls
  std::vector<u32> classes;
  WeightedValues values;
  std::vector<LeafEntry> entries;
  Worker* worker = nullptr;  // its owner, through which a long computation can be interrupted
};

// The losses that the search for an optimal tree can minimise.
enum class PlainLoss { squared_error, gini, entropy, misclassification };

class Criterion {
 public:
  explicit Criterion(CriterionSettings settings) : settings_(std::move(settings)) {}
  virtual ~Criterion() = default;

  const CriterionSettings& settings() const { return settings_; }

  // Called once before a fit. Reads the criterion's own parameters, and refuses a y that it is not
  // defined for.
  virtual void configure(Parameters&, const Target&) {}

  // Creates the split search. Each worker needs its own.
  virtual std::unique_ptr<Splitter> make_splitter() const = 0;

  // The same for several targets at once, or null if the criterion takes only one.
  virtual std::unique_ptr<Splitter> make_joint_splitter() const;

  // Sets a leaf's value or vector, its weight and its weighted loss. A vector goes in the arena.
  virtual void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                        Arena& arena, Node& leaf) const = 0;

  // Called once a tree has all its nodes, for values that depend on more than a node's own rows.
  virtual void fit_nodes(Node& /*root*/, const TreeOptions&, const Sample&) const {}

  // The error of one prediction, as cross-validation and permutation importance measure it.
  virtual double loss(double target, double prediction) const = 0;

  // Losses and gains are stored divided by 2^loss_exponent(), which is 1 for ordinary data.
  virtual int loss_exponent() const { return settings_.target_exponent; }

  // Whether `fit_leaf` gives a loss, and a split's gain is the loss that it removes.
  virtual bool has_leaf_losses() const { return true; }
  // Which of those losses that is, if any.
  virtual std::optional<PlainLoss> plain_loss() const { return std::nullopt; }

  // Whether the entries of a leaf's vector are the weights of classes, not predictions.
  virtual bool has_classes() const { return false; }

  // Pruning needs what a split node would predict as a leaf. A mean follows from the node's
  // children. Anything else, such as a quantile, is worked out by `split_value` and stored.
  virtual bool stores_split_values() const { return false; }
  virtual double split_value(const BuildContext&, const IndexView&, LeafScratch&) const {
    return 0;
  }

 protected:
  CriterionSettings settings_;
};

}  // namespace vectorforge
