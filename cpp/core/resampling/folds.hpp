// Holding rows out. Every choice that a fit makes on rows it did not train on gets them from here,
// or in a forest from bagging.hpp.
#pragma once

#include "../data/labels.hpp"
#include "../support/random.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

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

// The folds of a cross-validation. Each row is held out by one of them.
class Folds {
 public:
  // There are fewer than `count` if there are fewer rows, and none for a single row.
  Folds(const Labels& labels, const Weights& weights, size_t count, Dealing dealing, Random random,
        Worker& worker);

  size_t size() const { return count_; }
  // A fold's lists of rows are made when it is asked for.
  Fold operator[](size_t k) const;
  std::vector<Fold> first(size_t count) const;

 private:
  std::vector<u32> rows_, fold_of_;
  size_t count_;
};

// Holds out that share of each class, of the events and of the censored times, or of all rows of a
// regression. The shards of a cluster hold out the rows that a local fit would.
Fold hold_out(const Labels& labels, const Weights& weights, double share, Random random);

}  // namespace vectorforge
