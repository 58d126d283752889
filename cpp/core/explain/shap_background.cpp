// Each tree is walked once for a batch of rows, with the whole background beside them.
// shap_leaves.cpp says what a leaf adds. The choice of a fallback is a split above all of its
// trees.
#include "shap_background.hpp"

#include "../model/fallbacks.hpp"
#include "shap_columns.hpp"
#include "shap_leaves.hpp"
#include "shap_model.hpp"

namespace vectorforge {

namespace {

// A batch counts the background's patterns anew. It is at least as long as the background, so that
// the time grows with the sum of their rows.
constexpr size_t kLeastBatch = 4096;

size_t rounds_of(const Fallback& fallback, const Ensemble& ensemble, size_t rounds) {
  return divide_up(rounds * fallback.ensemble->rounds(), ensemble.rounds());
}

// The mean of each raw output, with offsets of 0.
Numbers mean_prediction(const Ensemble& ensemble, const Background& background, size_t features,
                        size_t rounds, const Runtime& runtime) {
  const size_t rows = background.table.rows, outputs = output_width(ensemble, Output::raw, rounds);
  const GridReader reader(background.table, background.used);
  Numbers raw(rows * outputs), means(outputs);
  const Matrix all{raw.data(), outputs, 1};
  predict(ensemble, reader, rows, features, Output::raw, rounds, runtime, all);
  apply_fallbacks(ensemble, reader, rows, features, background.used, outputs, all,
                  [&](const FallbackRows& taken, Matrix results) {
                    predict(*taken.fallback.ensemble, GridReader(taken.grid), taken.rows.size(),
                            features, Output::raw, rounds_of(taken.fallback, ensemble, rounds),
                            runtime, results);
                  });
  for (size_t k = 0; k < outputs; ++k) {
    Mean mean{};
    for (size_t r = 0; r < rows; ++r) mean.add(all(r, k), r == 0);
    means[k] = mean.result(static_cast<double>(rows));
  }
  return means;
}

// A booster of several quantiles, whose scores are left in the order of its trees.
Ensemble without_sorting(Ensemble ensemble) {
  ScoreSum sum = *ensemble.combined_by<ScoreSum>();
  sum.score_quantiles.clear();
  ensemble.combine_by(std::move(sum));
  for (Fallback& fallback : ensemble.fallbacks)
    fallback.ensemble = std::make_shared<const Ensemble>(without_sorting(*fallback.ensemble));
  return ensemble;
}

// What every batch shares.
struct Reference {
  const std::vector<u32>& used;
  ShapColumns cells;
  Numbers bases;
  Numbers score_means{};              // like `bases`, but before any quantiles are sorted
  std::deque<ShapModel> models{};     // the ensemble, and then each of its fallbacks
  std::vector<bool> takes_missing{};  // by fallback
};

class Batch {
 public:
  Batch(const Reference& reference, const GridReader& reader, size_t first, size_t count,
        Worker& worker)
      : reference_(reference),
        main_(reference.models[0]),
        worker_(worker),
        cells_(reader, first, count, reference.used, worker),
        explained_(count),
        background_(reference.cells.rows()),
        shares_(explained_, background_, worker),
        slot_after_(main_.features),
        sums_(main_.features * main_.outputs * count) {}

  void explain(Matrix out) {
    for (output_ = main_.has_complement; output_ < main_.outputs; ++output_) add_output();
    const size_t size = main_.outputs * cells_.rows();
    main_.ensemble.features.for_each_share([&](size_t column, size_t feature, double share) {
      for (size_t i = 0; i < size; ++i) sums(column, 0)[i] += share * sums(feature, 0)[i];
    });
    for (size_t r = 0; r < cells_.rows(); ++r) write(r, out.from_row(r));
  }

 private:
  double* sums(size_t feature, size_t output) {
    return &sums_[(feature * main_.outputs + output) * cells_.rows()];
  }

  // Adds a split to the path. find(cells, set) gives the rows of a table that go right.
  template <class Find>
  void open(u32 feature, Find find) {
    if (!slot_after_[feature])
      features_.push_back(feature), slot_after_[feature] = features_.size();
    find(cells_, explained_.open(slot_after_[feature] - 1));
    find(reference_.cells, background_.open(slot_after_[feature] - 1));
    worker_.tick(explained_.rows + background_.rows);
  }
  void turn(size_t side) { explained_.turn(side), background_.turn(side); }
  void close() {
    background_.close();
    if (!explained_.close()) return;
    shares_.take(features_.size() - 1, sums(features_.back(), output_));
    slot_after_[features_.back()] = 0, features_.pop_back();
  }

  void add_output() {
    const std::vector<Fallback>& fallbacks = main_.ensemble.fallbacks;
    for (size_t f = 0; f < fallbacks.size(); ++f) {
      bool is_taken = false;
      open(fallbacks[f].column, [&](const ShapColumns& cells, u64* set) {
        cells.select(set, [&](size_t r) {
          const double label = cells.cell(r, fallbacks[f].column);
          const bool is_new =
              std::isnan(label) ? reference_.takes_missing[f] : label == kUnseenLevel;
          return is_taken |= is_new, is_new;
        });
      });
      if (is_taken) turn(1), add_trees(reference_.models[f + 1]);
      turn(0);
    }
    add_trees(main_);
    for (size_t f = 0; f < fallbacks.size(); ++f) close();
  }

  // A fallback's other start is one more leaf, and so is a tree without splits.
  void add_trees(const ShapModel& model) {
    double constant = model.starts[output_] / kShapHeadroom - main_.starts[output_] / kShapHeadroom;
    const size_t step = model.ensemble.trees_per_round();
    for (size_t t = output_ % step; t < model.trees.size(); t += step) {
      const std::vector<OutputTree>& parts = model.trees[t];
      const auto own =
          std::partition_point(parts.begin(), parts.end(),
                               [&](const OutputTree& part) { return part.output < output_; });
      if (own == parts.end() || own->output != output_) continue;
      if (own->splits.empty()) {
        constant += own->mean;
      } else {
        add_tree(model.ensemble.trees[t], *own);
      }
    }
    shares_.add_leaf(features_.size(), constant);
  }

  void add_tree(const FlatTree& flat, const OutputTree& tree) {
    const ShapSplit* next = tree.splits.data();
    const auto enter = [&] {
      open(next->feature, [&](const ShapColumns& cells, u64* set) {
        cells.find_right(flat, flat.nodes[next->node], set);
      });
      path_.push_back({next++, 0});
    };
    for (enter(); !path_.empty();) {
      const ShapSplit& split = *path_.back().first;
      const size_t side = path_.back().second++;
      if (side == 2) {
        close(), path_.pop_back();
      } else if (turn(side); split.has_leaf[side]) {
        shares_.add_leaf(features_.size(), split.values[side]);
      } else {
        enter();
      }
    }
  }

  void write(size_t row, Matrix out) {
    const size_t columns = main_.columns(), outputs = main_.outputs;
    const auto value = [&](size_t column, size_t output) {
      return main_.result(output, [&](size_t k) { return sums(column, k)[row]; });
    };
    scores_ = reference_.score_means;
    for (size_t k = 0; k < scores_.size(); ++k) {
      for (size_t j = 0; j < columns; ++j) scores_[k] += value(j, k);
    }
    order_.sort(scores_.data(), 1);
    for (size_t k = 0; k < outputs; ++k) {
      for (size_t j = 0; j < columns; ++j) out(0, j * outputs + k) = value(j, order_.source(k));
      out(0, columns * outputs + k) = reference_.bases[k];
      if (!scores_.empty())
        share_gap(reference_.score_means[order_.source(k)] - reference_.bases[k], k, out);
    }
    worker_.tick(columns * outputs);
  }

  // Where quantiles cross, the mean of a score is not the mean of the output that it is sorted
  // into. The columns share that gap by the sizes of their values, or equally if all are 0.
  void share_gap(double gap, size_t output, Matrix out) const {
    if (gap == 0) return;
    const size_t columns = main_.columns();
    double total = 0;
    for (size_t j = 0; j < columns; ++j) total += std::fabs(out(0, j * main_.outputs + output));
    for (size_t j = 0; j < columns; ++j) {
      double& value = out(0, j * main_.outputs + output);
      value += gap * (total > 0 ? std::fabs(value) / total : 1 / static_cast<double>(columns));
    }
  }

  const Reference& reference_;
  const ShapModel& main_;
  Worker& worker_;
  const ShapColumns cells_;
  PathPatterns explained_, background_;
  LeafShares shares_;
  std::vector<size_t> slot_after_;                         // by feature, 1 plus its slot, or 0
  std::vector<u32> features_;                              // by slot
  std::vector<std::pair<const ShapSplit*, size_t>> path_;  // each split, and its next side
  Numbers sums_;                                           // by feature, then output, then row
  size_t output_ = 0;
  QuantileOrder order_{main_.ensemble.combination->quantiles()};
  Numbers scores_;
};

}  // namespace

void explain_against(const Background& background, const Ensemble& ensemble,
                     const GridReader& reader, size_t rows, size_t features, size_t rounds,
                     const Runtime& runtime, Matrix out) {
  if (rows == 0) return;
  const size_t others = background.table.rows;
  Numbers bases = mean_prediction(ensemble, background, features, rounds, runtime), score_means;
  if (!ensemble.combination->quantiles().empty())
    score_means = mean_prediction(without_sorting(ensemble), background, features, rounds, runtime);

  ThreadPool pool(runtime, (rows + 16) * nodes_in_rounds(ensemble, rounds));
  const GridReader other_reader(background.table, background.used);
  Reference reference{background.used,
                      {other_reader, 0, others, background.used, pool.caller()},
                      std::move(bases),
                      std::move(score_means)};
  reference.models.emplace_back(ensemble, rounds, features, pool);
  for (const Fallback& fallback : ensemble.fallbacks) {
    reference.models.emplace_back(*fallback.ensemble, rounds_of(fallback, ensemble, rounds),
                                  features, pool);
    reference.takes_missing.push_back(takes_missing(ensemble, fallback));
  }

  const size_t each = std::max<size_t>(1, rows / pool.size() / std::max(kLeastBatch, others));
  const size_t step = 64 * divide_up(rows, 64 * each * pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t batch) {
    const size_t first = batch * step;
    Batch(reference, reader, first, std::min(step, rows - first), worker)
        .explain(out.from_row(first));
  });
}

}  // namespace vectorforge
