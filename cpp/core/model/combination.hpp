// The ways in which the leaves of a model's trees become one prediction, whoever grew the trees.
#pragma once

#include "../objectives/link.hpp"
#include "../support/matrix.hpp"
#include "../support/record.hpp"

#include <optional>

namespace vectorforge {

struct Ensemble;
class LeafBlock;
class TreeMean;
class ScoreSum;
class WeightedVote;

enum class Output {
  value,        // for each target, a number or the index of a class
  probability,  // of each class
  raw,          // what `explain` adds up to: a ScoreSum's scores, and else as above
  leaf          // the index of the row's leaf in each tree
};

// The model file and the exports each implement this, since they need code for every combination.
struct CombinationVisitor {
  virtual ~CombinationVisitor() = default;
  virtual void visit(const TreeMean&) = 0;
  virtual void visit(const ScoreSum&) = 0;
  virtual void visit(const WeightedVote&) = 0;
};

// A raw output is its base, plus `scale` times the sum of its leaves. Missing bases are 0.
struct AdditiveForm {
  Numbers bases;
  double scale;
};

// The defaults suit trees that each predict y on their own.
class Combination {
 public:
  virtual ~Combination() = default;
  virtual void accept(CombinationVisitor& visitor) const = 0;

  // Writes the block's output, which is not Output::leaf, for each of its rows.
  virtual void combine(LeafBlock& block, Matrix out) const = 0;
  // The numbers that `combine` writes for a row, and those that it needs besides the outputs.
  virtual size_t output_width(const Ensemble& ensemble, Output output) const;
  virtual size_t scratch_width() const { return 0; }

  // The form of the first `trees` trees, if they add up. SHAP values need one.
  virtual std::optional<AdditiveForm> additive_form(size_t trees) const = 0;
  // What importance multiplies a tree's gains by, given their total.
  virtual double gain_scale(size_t /*tree*/, double total_gain) const { return 1 / total_gain; }
  // The columns that `splits()` adds for a tree. Tree t has element t of each, modulo its length.
  virtual Record tree_columns() const { return {}; }

  virtual bool is_single_tree() const { return false; }
  virtual size_t trees_per_round() const { return 1; }
  // Whether a leaf holds a term of a score, and not a prediction of y. An offset is then one more
  // term. Otherwise it is the logarithm of an exposure, which multiplies the prediction.
  virtual bool leaves_hold_scores() const { return false; }
  virtual bool has_logarithmic_offsets() const { return true; }
  // The quantile of each output, if the outputs are several quantiles.
  virtual const Numbers& quantiles() const;
};

// The mean of the trees' numbers, or of their shares of the classes, as in a forest.
class TreeMean : public Combination {
 public:
  void accept(CombinationVisitor& visitor) const override { visitor.visit(*this); }
  void combine(LeafBlock& block, Matrix out) const override;
  std::optional<AdditiveForm> additive_form(size_t trees) const override {
    return AdditiveForm{{}, 1 / static_cast<double>(trees)};
  }
};

// A tree on its own. Unlike a forest of one tree, it predicts the class that its leaf names.
class SingleTree final : public TreeMean {
 public:
  void combine(LeafBlock& block, Matrix out) const override;
  bool is_single_tree() const override { return true; }
};

// Scores that are sums of trees, through a link, as in gradient boosting. Each round has a tree for
// each score.
class ScoreSum final : public Combination {
 public:
  ScoreSum(Link to_prediction, Numbers starts, Numbers quantile_of_score = {})
      : link(to_prediction),
        initial_scores(std::move(starts)),
        score_quantiles(std::move(quantile_of_score)) {}

  void accept(CombinationVisitor& visitor) const override { visitor.visit(*this); }
  void combine(LeafBlock& block, Matrix out) const override;
  // The two steps of `combine`. Score k of row i is at k * block.count + i, and `write` spoils it.
  double* add_up(LeafBlock& block) const;
  void write(LeafBlock& block, double* scores, Matrix out) const;
  size_t output_width(const Ensemble& ensemble, Output output) const override;
  size_t scratch_width() const override { return score_quantiles.size(); }
  std::optional<AdditiveForm> additive_form(size_t) const override {
    return AdditiveForm{initial_scores, 1};
  }
  double gain_scale(size_t, double) const override { return 1; }
  Record tree_columns() const override { return {{{"start", initial_scores}}}; }
  size_t trees_per_round() const override { return initial_scores.size(); }
  bool leaves_hold_scores() const override { return true; }
  bool has_logarithmic_offsets() const override { return link != Link::identity; }
  const Numbers& quantiles() const override { return score_quantiles; }

  Link link;
  Numbers initial_scores;
  Numbers score_quantiles;          // a row's scores are sorted into the order of these, if any
  bool scores_first_class = false;  // whether a logit is the log-odds of class 0, not of class 1
};

// A weighted vote of the trees' classes, or the weighted median of their numbers, as in AdaBoost.
class WeightedVote final : public Combination {
 public:
  explicit WeightedVote(Numbers tree_weights) : weights(std::move(tree_weights)) {}

  void accept(CombinationVisitor& visitor) const override { visitor.visit(*this); }
  void combine(LeafBlock& block, Matrix out) const override;
  size_t scratch_width() const override { return weights.size(); }
  std::optional<AdditiveForm> additive_form(size_t) const override { return std::nullopt; }
  double gain_scale(size_t tree, double total) const override { return weights[tree] / total; }
  Record tree_columns() const override { return {{{"tree_weight", weights}}}; }

  // What the first trees' votes are multiplied by, before a softmax makes them probabilities.
  double vote_scale(size_t classes, size_t trees) const;

  Numbers weights;  // one for each tree
};

}  // namespace vectorforge
