#include "out_of_bag.hpp"

#include "../../criteria/registry.hpp"
#include "../../model/prediction.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// A contiguous copy of one tree's out-of-bag rows.
struct UnseenRows {
  UnseenRows(const FlatTree& flat, std::vector<u32> unseen, const Table& table)
      : tree(flat),
        rows(std::move(unseen)),
        leaves(rows.size()),
        features(used_features({&flat, 1}, table.columns.size())),
        grid(GridReader(table, features).pick({rows.data(), rows.size()}, cells)) {}

  void descend(Worker& worker) {
    find_leaves(tree, grid, rows.size(), leaves.data());
    worker.tick(16 * rows.size());
  }
  Span<double> column(size_t feature) const {
    return {cells.data() + feature * rows.size(), rows.size()};
  }

  const FlatTree& tree;
  const std::vector<u32> rows;
  std::vector<u32> leaves;
  const std::vector<u32> features;
  Buffer<double> cells;
  const Grid grid;
};

double accuracy(const Numbers& shares, size_t classes, const Target& target,
                const Weights& weights) {
  double right = 0, total = 0;
  for (size_t row = 0; row < target.class_of.size(); ++row) {
    const double* first = shares.data() + row * classes;
    if (std::isnan(*first)) continue;
    right +=
        weights[row] * (std::max_element(first, first + classes) == first + target.class_of[row]);
    total += weights[row];
  }
  return right / total;
}

double r_squared(const Numbers& predictions, const Target& target, const Weights& weights) {
  const auto squared_error = make_criterion({"squared_error", 0.5, target.scale_exponent()});
  const double* y = target.values();
  double total = 0, mean = 0, residual = 0, variation = 0;
  for (size_t row = 0; row < predictions.size(); ++row) {
    if (std::isnan(predictions[row])) continue;
    total += weights[row];
    mean += (y[row] / 2 - mean / 2) * (weights[row] / total) * 2;
  }
  for (size_t row = 0; row < predictions.size(); ++row) {
    if (std::isnan(predictions[row])) continue;
    residual += weights[row] * squared_error->loss(y[row], predictions[row]);
    variation += weights[row] * squared_error->loss(y[row], mean);
  }
  if (total == 0) return kMissing;
  return variation > 0 ? 1 - residual / variation : residual == 0;
}

}  // namespace

Numbers predict_out_of_bag(const Ensemble& forest, const Bagging& bagging, const Table& table,
                           ThreadPool& pool) {
  const size_t rows = table.rows, width = std::max<size_t>(1, forest.classes);
  Numbers sums(rows * width);
  std::vector<Mean> means(forest.classes ? 0 : rows);
  std::vector<u32> counts(rows);
  // A batch of trees find their leaves in parallel. They are then added up in order, so that the
  // sums do not depend on the threads.
  std::vector<std::pair<std::vector<u32>, std::vector<u32>>> batch(4 * pool.size());
  for (size_t first = 0; first < forest.trees.size(); first += batch.size()) {
    const size_t count = std::min(batch.size(), forest.trees.size() - first);
    pool.for_each(pool.caller(), count, [&](Worker& worker, size_t i) {
      auto& [unseen, leaves] = batch[i];
      unseen = bagging.out_of_bag(first + i);
      leaves = find_leaves(forest.trees[first + i], table, {unseen.data(), unseen.size()}, worker);
    });
    for (size_t i = 0; i < count; ++i) {
      const FlatTree& tree = forest.trees[first + i];
      const auto& [unseen, leaves] = batch[i];
      for (size_t k = 0; k < unseen.size(); ++k) {
        const size_t row = unseen[k];
        if (forest.classes) {
          add_outputs(tree, tree.nodes[leaves[k]], &sums[row * width]);
        } else {
          means[row].add(tree.nodes[leaves[k]].value, counts[row] == 0);
        }
        ++counts[row];
      }
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    for (double& sum : Span<double>{&sums[row * width], width}) {
      sum = counts[row] == 0 ? kMissing
            : forest.classes ? sum / counts[row]
                             : means[row].result(counts[row]);
    }
  }
  return sums;
}

void score_out_of_bag(const Ensemble& forest, const Bagging& bagging, FitContext& fit,
                      ThreadPool& pool) {
  const Numbers& sums = fit.results.numbers("oob.prediction") =
      predict_out_of_bag(forest, bagging, fit.table, pool);
  const Weights& weights = bagging.row_weights();
  fit.results.numbers("oob.score") = {forest.classes
                                          ? accuracy(sums, forest.classes, fit.target(), weights)
                                          : r_squared(sums, fit.target(), weights)};
}

void permute_out_of_bag(const Ensemble& forest, const Bagging& bagging, FitContext& fit,
                        ThreadPool& pool) {
  const Target& target = fit.target();
  std::vector<std::vector<std::pair<u32, double>>> rises(forest.trees.size());
  std::vector<u8> has_unseen(forest.trees.size());
  pool.for_each(pool.caller(), forest.trees.size(), [&](Worker& worker, size_t t) {
    UnseenRows unseen(forest.trees[t], bagging.out_of_bag(t), fit.table);
    if (!(has_unseen[t] = !unseen.rows.empty())) return;
    const auto mean_error = [&] {
      unseen.descend(worker);
      double sum = 0, total = 0;
      for (size_t k = 0; k < unseen.rows.size(); ++k) {
        const u32 row = unseen.rows[k];
        const double value = unseen.tree.nodes[unseen.leaves[k]].value;
        const double weight = bagging.row_weights()[row];
        sum += weight * forest.criterion->loss(target.at(row), value);
        total += weight;
      }
      return sum / total;
    };
    const double baseline = mean_error();
    for (const u32 feature : unseen.features) {
      const Span<double> column = unseen.column(feature);
      const Numbers original(column.begin(), column.end());
      bagging.stream(t).derive(Purpose::permutation, feature).shuffle(column);
      rises[t].emplace_back(feature, mean_error() - baseline);
      std::copy(original.begin(), original.end(), column.begin());
    }
  });
  Numbers& importance = fit.results.numbers("oob.importance");
  importance.assign(fit.table.columns.size(), 0);
  for (const auto& tree : rises) {
    for (const auto& [feature, rise] : tree) importance[feature] += rise;
  }
  const double trees = std::accumulate(has_unseen.begin(), has_unseen.end(), 0.0);
  for (double& value : importance)
    value = std::ldexp(value / trees, forest.criterion->loss_exponent());
}

}  // namespace vectorforge
