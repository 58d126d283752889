// Holding rows out. Every choice that a fit makes on rows it did not train on gets them from here,
// or in a forest from bagging.hpp.
#pragma once

#include "../data/labels.hpp"
#include "../support/random.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// The rows, groups or times are too few to hold any out.
struct TooFewRows : InputError {
  using InputError::InputError;
};

// The rows that a model learns from, and those that it is scored on. Both have only rows of
// positive weight, and are ascending except where Dealing says otherwise.
struct Fold {
  // Learns from every row.
  static Fold of_all(const Weights& weights, size_t rows) {
    return {weighted_rows(weights, rows), {}};
  }

  std::vector<u32> training, held_out;
};

// The weights of the `kept` rows, and zero for the other rows of the table.
Weights weights_of(const std::vector<u32>& kept, const Weights& weights, size_t rows);

// Stratified folds are alike in y. Pruning deals plainly at random, as rpart does, and then gets
// the held-out rows in the order in which they were dealt.
enum class Dealing { random, stratified };

// The folds of a cross-validation. No row is held out twice, and a group or a set of copies is
// never divided. With times, each fold learns only from rows before those that it holds out.
class Folds {
 public:
  // Deals the rows into `count` folds, and holds out `used` of them. There are fewer if the rows,
  // groups or times are too few, and none for a single row. The labels must outlive this.
  Folds(const Labels& labels, const Weights& weights, size_t count, size_t used, Dealing dealing,
        Random random, Worker& worker);

  size_t size() const { return turns_.size(); }
  // A fold's lists of rows are made when it is asked for.
  Fold operator[](size_t k) const;
  std::vector<Fold> all() const;

 private:
  // What one fold holds out: a hand of the deal, or any if it is kAnyHand, within a span of time.
  struct Turn {
    u32 hand;
    double after = -kInfinity, until = kInfinity;
  };
  static constexpr u32 kAnyHand = ~u32{0};

  size_t deal_rows(size_t count, Dealing dealing, Random random, Worker& worker);
  size_t deal_groups(size_t count, Random random);
  void go_forward(double share, size_t used, Worker& worker);
  void skip_new_classes();

  const Labels& labels_;
  std::vector<u32> rows_, hand_of_;
  std::vector<Turn> turns_;
  bool skips_new_classes_ = false;
};

// Holds out about that share of the rows: whole groups, the latest rows, or else some of each class
// and of each kind of ending. The shards of a cluster hold out the rows that a local fit would.
Fold hold_out(const Labels& labels, const Weights& weights, double share, Random random,
              Worker& worker);

}  // namespace vectorforge
