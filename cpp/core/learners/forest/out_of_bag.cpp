#include "out_of_bag.hpp"

#include "../../criteria/poisson.hpp"
#include "../../explain/importance.hpp"
#include "../../metrics/registry.hpp"
#include "../../model/concordance.hpp"
#include "../../model/prediction.hpp"
#include "unseen_curves.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// One tree's out-of-bag rows, and their leaves when one feature is shuffled among them.
class UnseenRows {
 public:
  UnseenRows(const FlatTree& tree, std::vector<u32> unseen, const Table& table, Worker& worker)
      : rows(std::move(unseen)),
        features(used_features({&tree, 1}, table.width())),
        leaves(find_leaves(tree, table, {rows.data(), rows.size()}, worker)),
        tree_(tree),
        sparse_(table.sparse.get()) {
    if (!sparse_) grid_ = GridReader(table, features).pick({rows.data(), rows.size()}, copy_);
  }

  // Shuffles the features of one column, all in the same way.
  std::vector<u32> leaves_with_shuffled(const std::vector<u32>& together, Random random,
                                        Worker& worker) {
    worker.tick(16 * rows.size());
    if (sparse_) return shuffle_sparse(together[0], random);
    const auto cells_of = [&](u32 feature) { return copy_.cells.data() + feature * rows.size(); };
    std::vector<Numbers> originals;
    for (const u32 feature : together) {
      originals.emplace_back(cells_of(feature), cells_of(feature) + rows.size());
      Random(random).shuffle(Span<double>{cells_of(feature), rows.size()});
    }
    std::vector<u32> found(rows.size());
    find_leaves(tree_, grid_, rows.size(), found.data());
    for (size_t k = 0; k < together.size(); ++k)
      std::copy(originals[k].begin(), originals[k].end(), cells_of(together[k]));
    return found;
  }

  const std::vector<u32> rows, features, leaves;

 private:
  // Most rows swap one zero for another, and keep their leaf.
  std::vector<u32> shuffle_sparse(u32 feature, Random random) const {
    const SparseLine line = sparse_->by_column()[feature];
    Numbers original(rows.size());
    for_each_match({rows.data(), rows.size()}, line.indices,
                   [&](size_t i, size_t k) { original[i] = line.values[k]; });
    Numbers column = original;
    random.shuffle(Span<double>{column.data(), column.size()});
    std::vector<u32> found = leaves;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (column[i] == original[i]) continue;
      const SparseLine row = sparse_->by_row()[rows[i]];
      for (found[i] = 0; !tree_.nodes[found[i]].is_leaf();) {
        const FlatNode& node = tree_.nodes[found[i]];
        const double value = node.feature() == feature ? column[i] : row.at(node.feature());
        found[i] += tree_.goes_right(node, value) ? node.link : 1;
      }
    }
    return found;
  }

  const FlatTree& tree_;
  const SparseMatrix* const sparse_;
  GridCopy copy_;  // the rows of a dense table, side by side
  Grid grid_{};
};

// `predictions` has each row's numbers or class shares, or NaN for a row that every tree drew.
double score(const Numbers& predictions, const Labels& labels) {
  const size_t rows = labels.rows, width = predictions.size() / rows;
  Weights weights = Weights::from(labels.weights);
  weights.values.resize(rows, 1);
  for (size_t row = 0; row < rows; ++row)
    weights.values[row] *= !std::isnan(predictions[row * width]);
  std::vector<Predictions> columns;
  std::deque<Numbers> numbers;
  const double* first = predictions.data();
  for (const Target& target : labels.targets) {
    Predictions& y = columns.emplace_back(Predictions{rows, weights, Summation::by_row});
    Numbers& predicted = numbers.emplace_back();
    y.classes = target.classes.size();
    for (size_t row = 0; row < rows; ++row) {
      const double* own = first + row * width;
      if (y.classes == 0) {
        predicted.push_back(*own);
      } else {
        y.predicted_class.push_back(labels.costs.cheapest(own, y.classes));
      }
    }
    y.actual = target.values(), y.predicted = predicted.data(),
    y.exponent = target.scale_exponent();
    y.actual_class = target.class_of.data(), y.survival = &labels;
    first += std::max<size_t>(1, y.classes);
  }
  const char* name = labels.target().is_survival ? "concordance"
                     : columns[0].classes        ? "accuracy"
                                                 : "r2";
  return find_metric(name).of_columns(std::move(columns));
}

// 1 less the concordance of the leaves' risks, or that of chance if no two rows can be compared.
double discordance(const SurvivalRows& rows, const FlatTree& tree, const std::vector<u32>& leaves) {
  Numbers risks;
  for (const u32 leaf : leaves) risks.push_back(tree.nodes[leaf].value);
  const double concordance = rows.concordance(risks);
  return std::isnan(concordance) ? 0.5 : 1 - concordance;
}

}  // namespace

Numbers predict_out_of_bag(const Ensemble& forest, const Bagging& bagging, const Table& table,
                           ThreadPool& pool) {
  const size_t rows = table.rows, width = forest.leaf_width();
  const bool has_shares = forest.classifies();
  Numbers sums(rows * width);
  std::vector<Mean> means(has_shares ? 0 : rows * width);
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
        const FlatNode& leaf = tree.nodes[leaves[k]];
        if (has_shares) {
          add_outputs(tree, leaf, &sums[row * width]);
        } else if (width == 1) {
          means[row].add(leaf.value, counts[row] == 0);
        } else {
          for (const auto& [output, value] : tree.entries_of(leaf))
            means[row * width + output].add(value, counts[row] == 0);
        }
        ++counts[row];
      }
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    for (size_t k = row * width; k < (row + 1) * width; ++k) {
      sums[k] = counts[row] == 0 ? kMissing
                : has_shares     ? sums[k] / counts[row]
                                 : means[k].result(counts[row]);
    }
  }
  return sums;
}

void score_out_of_bag(const Ensemble& forest, const Bagging& bagging, FitContext& fit,
                      ThreadPool& pool) {
  Numbers& predictions = fit.results.numbers("oob.prediction") =
      predict_out_of_bag(forest, bagging, fit.table, pool);
  // A copy has no weight of its own, and is out of bag with its first row.
  const std::vector<u32>& copy_of = fit.labels.copy_of;
  for (size_t i = 0, width = forest.leaf_width(); i < copy_of.size() * width; ++i)
    predictions[i] = predictions[copy_of[i / width] * width + i % width];
  apply_exposures(fit.given.offsets, {predictions.data(), 1, 1});
  fit.results.numbers("oob.score") = {score(predictions, fit.given)};
  if (forest.leaves_have_curves()) store_draw_units(bagging, fit);
  if (fit.given.offsets.empty()) return;
  const Weights weights = Weights::from(fit.given.weights);
  double sum = 0, total = 0;
  for (const u32 row : weighted_rows(weights, fit.given.rows)) {
    if (std::isnan(predictions[row])) continue;
    sum += weights[row] * half_poisson_deviance(fit.given.target().values()[row], predictions[row]),
        total += weights[row];
  }
  fit.results.numbers("oob.deviance") = {2 * sum / total};
}

void permute_out_of_bag(const Ensemble& forest, const Bagging& bagging, FitContext& fit,
                        ThreadPool& pool) {
  std::vector<std::vector<std::pair<u32, double>>> rises(forest.trees.size());
  std::vector<u8> has_unseen(forest.trees.size());
  pool.for_each(pool.caller(), forest.trees.size(), [&](Worker& worker, size_t t) {
    UnseenRows unseen(forest.trees[t], bagging.out_of_bag(t), fit.table, worker);
    if (!(has_unseen[t] = !unseen.rows.empty())) return;
    const FlatTree& tree = forest.trees[t];
    const Numbers joint =
        forest.has_joint_trees() ? joint_predictions(tree, forest.outcome) : Numbers{};
    std::optional<SurvivalRows> survival;
    if (forest.leaves_have_curves())
      survival.emplace(fit.labels, bagging.row_weights(),
                       Span<const u32>{unseen.rows.data(), unseen.rows.size()});
    const auto mean_error = [&](const std::vector<u32>& leaves) {
      if (survival) return discordance(*survival, tree, leaves);
      double sum = 0, total = 0;
      for (size_t k = 0; k < unseen.rows.size(); ++k) {
        const u32 row = unseen.rows[k];
        const double* values = joint.empty() ? &tree.nodes[leaves[k]].value
                                             : &joint[leaves[k] * fit.labels.targets.size()];
        const double weight = bagging.row_weights()[row];
        sum += weight * joint_loss(*forest.criterion, fit.labels, row, values);
        total += weight;
      }
      return sum / total;
    };
    const double baseline = mean_error(unseen.leaves);
    std::map<u32, std::vector<u32>> by_column;
    for (const u32 feature : unseen.features)
      by_column[static_cast<u32>(fit.schema.column_of(feature))].push_back(feature);
    for (const auto& [column, features] : by_column) {
      const Random random = bagging.stream(t).derive(Purpose::permutation, column);
      rises[t].emplace_back(
          column, mean_error(unseen.leaves_with_shuffled(features, random, worker)) - baseline);
    }
  });
  Numbers& importance = fit.results.numbers("oob.importance");
  importance.assign(fit.schema.columns(), 0);
  std::vector<Numbers> by_column(importance.size());
  for (const auto& tree : rises) {
    for (const auto& [column, rise] : tree)
      importance[column] += rise, by_column[column].push_back(rise);
  }
  const double trees = std::accumulate(has_unseen.begin(), has_unseen.end(), 0.0);
  for (double& value : importance)
    value = std::ldexp(value / trees, forest.criterion->loss_exponent());
  Numbers& errors = fit.results.numbers("oob.standard_error");
  for (const Numbers& own : by_column) {
    errors.push_back(std::ldexp(standard_error_of_mean(own, static_cast<size_t>(trees)),
                                forest.criterion->loss_exponent()));
  }
}

}  // namespace vectorforge
