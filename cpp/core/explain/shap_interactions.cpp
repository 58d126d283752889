// In the terms of shap.cpp, the interaction of two features is half of the integral of what knowing
// one adds to the effect of knowing the other. Take the term that a split adds to its own feature's
// integrand. Another feature on the path above it, whose splits there pass the share s of the
// weight, enters that term only as one factor of P. The factor is s (1 - t) + t for a row that
// passes those splits, and s (1 - t) for one that does not. So knowing that feature adds the term
// times its *lift*, which is (1 - s) / (s (1 - t) + t) or -1 / (1 - t).
//
// Each pair of splits on a path is thus counted at the lower one, in one walk of the tree. A
// column's main effect is what is left of its SHAP value.
#include "shap_interactions.hpp"

#include "../support/text.hpp"
#include "block_sides.hpp"
#include "shap.hpp"
#include "shap_model.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostNumbers = 500'000'000;

// Two neighbouring rows. The walk takes a strip of several such at a time.
typedef double Two __attribute__((vector_size(16)));
constexpr size_t kTwos = 8, kStripRows = 2 * kTwos;
struct Strip {
  Two at[kTwos];
};

template <class Step>
inline void for_each_two(Step step) {
#pragma GCC unroll 8
  for (size_t i = 0; i < kTwos; ++i) step(i);
}

// 1 for each row whose bit is set, and otherwise 0.
inline Strip indicators(u64 rows) {
  static constexpr Two kBits[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
  Strip strip;
  for_each_two([&](size_t i) { strip.at[i] = kBits[rows >> 2 * i & 3]; });
  return strip;
}

// What every block shares.
struct Shared {
  const ShapModel& model;
  ListedSplits splits;
  Matrix values;                            // from `explain`
  const u32* scores;                        // its sources
  std::vector<u32> places{};                // by feature, its position among those that are used
  std::vector<std::vector<u32>> columns{};  // by that position, the feature's source columns
};

class Interactions {
 public:
  explicit Interactions(const Shared& shared)
      : shared_(shared),
        model_(shared.model),
        sides_(shared.splits),
        pair_after_(shared.columns.size() * shared.columns.size() / 2) {}

  void explain(const GridReader& reader, size_t first, size_t count, Matrix out, Worker& worker) {
    std::fill(sums_.begin(), sums_.end(), Strip{});
    sides_.start(reader.read(first, count, cells_), count);
    for (size_t t = 0; t < model_.trees.size(); ++t) {
      goes_right_ = sides_.find(t, kernels_);
      for (const OutputTree& tree : model_.trees[t]) {
        if (tree.most_features < 2) continue;
        for (strip_ = 0; strip_ * kStripRows < count; ++strip_)
          add_tree(tree, model_.ensemble.trees[t].depth, worker);
      }
    }
    for (size_t r = 0; r < count; ++r) write(r, first + r, out.from_row(first + r), worker);
  }

 private:
  static constexpr size_t kStrips = kShapRows / kStripRows;
  // A split on the current path.
  struct Frame {
    const ShapSplit* split;
    u64 passing[2];  // the rows that pass all splits on its feature, down to each child
    size_t side;     // the child that the path goes on to, once it has
    size_t slot;     // its feature's position among the distinct ones of the path
    Strip turn;
  };
  // What a frame has for each point of the quadrature. The lift is below its current child.
  struct Point {
    Strip reach, below[2], lift;
    double slope, weight;
  };

  Point* points_at(size_t depth) const { return &points_[depth * quadrature_.size]; }

  Strip& sum(u32 one, u32 other, size_t output) {
    const size_t low = std::min(one, other), high = std::max(one, other);
    u32& after = pair_after_[high * (high - 1) / 2 + low];
    if (!after) {
      pairs_.push_back({one, other}), after = static_cast<u32>(pairs_.size());
      sums_.resize(pairs_.size() * model_.outputs * kStrips);
    }
    return sums_[((after - 1) * model_.outputs + output) * kStrips + strip_];
  }

  void add_tree(const OutputTree& tree, size_t most_depth, Worker& worker) {
    const Quadrature& quadrature = model_.quadrature(tree);
    quadrature_ = {quadrature.data(), quadrature.size()};
    frames_.reserve(most_depth + 1), points_.reserve((most_depth + 1) * quadrature.size());
    terms_.reserve(quadrature.size());
    for (size_t q = 0; q < quadrature.size(); ++q) points_[q].reach = indicators(~u64{0});
    const ShapSplit* next = tree.splits.data();
    enter(0, *next++);
    for (size_t depth = 0, side = 0;;) {
      if (side == 2) {
        leave(depth, tree.output);
        worker.tick(kStripRows * quadrature.size() * (latest_.size() + 1));
        if (depth == 0) return;
        side = frames_[--depth].side + 1;
      } else if (frames_[depth].split->has_leaf[side]) {
        ++side;
      } else {
        go_down(depth, side), enter(++depth, *next++), side = 0;
      }
    }
  }

  void enter(size_t depth, const ShapSplit& split) {
    Frame& frame = frames_[depth];
    const Frame* earlier = split.earlier ? &frames_[split.earlier - 1] : nullptr;
    const u64 passed = earlier ? earlier->passing[earlier->side] : ~u64{0},
              right = passed & goes_right_[split.node] >> strip_ * kStripRows;
    frame.split = &split, frame.passing[0] = passed ^ right, frame.passing[1] = right;
    frame.slot = earlier ? earlier->slot : latest_.size();
    if (!earlier) latest_.emplace_back();
    latest_[frame.slot] = depth;
    const Strip lefts = indicators(passed ^ right), rights = indicators(right);
    const double to_left = split.shares[1], to_right = split.shares[0];
    for_each_two(
        [&](size_t i) { frame.turn.at[i] = lefts.at[i] * to_left - rights.at[i] * to_right; });
    Point* point = points_at(depth);
    for (const auto& [t, rest, weight] : quadrature_) {
      const double inverse = 1 / (split.earlier_share * rest + t);
      point->slope = t * inverse, point->weight = weight * split.earlier_share * inverse * inverse;
      ++point;
    }
  }

  void go_down(size_t depth, size_t side) {
    Frame& frame = frames_[depth];
    frame.side = side;
    const double share = frame.split->shares[side], passed = frame.split->earlier_share * share;
    const Strip passes = indicators(frame.passing[side]);
    Point *point = points_at(depth), *child = points_at(depth + 1);
    for (const QuadraturePoint& at : quadrature_) {
      const double slope = side ? -point->slope : point->slope, if_failed = -1 / at.rest,
                   if_passed = (1 - passed) / (passed * at.rest + at.t) - if_failed;
      for_each_two([&](size_t i) {
        child->reach.at[i] = point->reach.at[i] * (share + frame.turn.at[i] * slope);
        point->lift.at[i] = if_failed + passes.at[i] * if_passed;
      });
      ++point, ++child;
    }
  }

  template <bool kLeftLeaf, bool kRightLeaf>
  void find_terms(size_t depth) {
    const Frame& frame = frames_[depth];
    const ShapSplit split = *frame.split;
    for (size_t q = 0; q < quadrature_.size; ++q) {
      Point& point = points_at(depth)[q];
      // Nothing needs the root's result.
      Strip& mean = depth ? points_at(depth - 1)[q].below[frames_[depth - 1].side] : point.lift;
      Strip& term = terms_[q];
      const double slope = point.slope, weight = point.weight;
      for_each_two([&](size_t i) {
        const Two left = kLeftLeaf ? split.values[0] - Two{} : point.below[0].at[i],
                  right = kRightLeaf ? split.values[1] - Two{} : point.below[1].at[i],
                  gap = (left - right) * frame.turn.at[i];
        term.at[i] = gap * weight * point.reach.at[i];
        mean.at[i] = left * split.shares[0] + right * split.shares[1] + gap * slope;
      });
    }
  }

  void leave(size_t depth, size_t output) {
    const Frame& frame = frames_[depth];
    const ShapSplit& split = *frame.split;
    if (split.has_leaf[0]) {
      split.has_leaf[1] ? find_terms<true, true>(depth) : find_terms<true, false>(depth);
    } else {
      split.has_leaf[1] ? find_terms<false, true>(depth) : find_terms<false, false>(depth);
    }
    for (const size_t above : latest_) {
      if (above == depth) continue;
      Strip& own =
          sum(shared_.places[split.feature], shared_.places[frames_[above].split->feature], output);
      Strip total;
      for_each_two([&](size_t i) { total.at[i] = own.at[i]; });
      const Point* points = points_at(above);
      for (size_t q = 0; q < quadrature_.size; ++q)
        for_each_two([&](size_t i) { total.at[i] += terms_[q].at[i] * points[q].lift.at[i]; });
      for_each_two([&](size_t i) { own.at[i] = total.at[i]; });
    }
    if (split.earlier) {
      latest_[frame.slot] = split.earlier - 1;
    } else {
      latest_.pop_back();
    }
  }

  // `place` is the row's position in the block, and `row` in the table.
  void write(size_t place, size_t row, Matrix out, Worker& worker) const {
    const size_t columns = model_.columns(), outputs = model_.outputs;
    for (size_t k = 0; k < outputs; ++k) {
      const auto cell = [&](size_t i, size_t j) -> double& {
        return out(0, (i * columns + j) * outputs + k);
      };
      for (size_t i = 0; i < columns; ++i) {
        for (size_t j = 0; j < columns; ++j) cell(i, j) = 0;
        worker.tick(columns);
      }
      for (size_t p = 0; p < pairs_.size(); ++p) {
        const std::vector<u32>&ones = shared_.columns[pairs_[p].first],
              &others = shared_.columns[pairs_[p].second];
        const double value = model_.result(shared_.scores[row * outputs + k], [&](size_t score) {
          const Strip& strip = sums_[(p * outputs + score) * kStrips + place / kStripRows];
          return strip.at[place % kStripRows / 2][place % 2] /
                 static_cast<double>(2 * ones.size() * others.size());
        });
        for (const u32 i : ones) {
          for (const u32 j : others) cell(j, i) = cell(i, j) += value;
        }
      }
      for (size_t i = 0; i < columns; ++i) {
        double rest = shared_.values(row, i * outputs + k);
        for (size_t j = 0; j < columns; ++j) rest -= i == j ? 0 : cell(i, j);
        cell(i, i) = rest;
        worker.tick(columns);
      }
      cell(columns, 0) = shared_.values(row, columns * outputs + k);
    }
  }

  const Shared& shared_;
  const ShapModel& model_;
  const Kernels& kernels_ = choose_kernels();
  GridCopy cells_;
  BlockSides sides_;
  const u64* goes_right_ = nullptr;
  size_t strip_ = 0;
  Span<const QuadraturePoint> quadrature_;
  Buffer<Frame> frames_;
  Buffer<Point> points_;
  Buffer<Strip> terms_;
  std::vector<size_t> latest_;  // by slot, the depth of its last split
  // Only the pairs of features that share a path have sums. They are listed as they are met, which
  // is in the same order for any rows.
  std::vector<std::pair<u32, u32>> pairs_;
  std::vector<u32> pair_after_;  // for each two used features, 1 plus their place in the list, or 0
  std::vector<Strip> sums_;      // by pair, then output, then strip
};

}  // namespace

void check_interactions_size(size_t rows, size_t columns, size_t outputs) {
  const size_t most_rows = kMostNumbers / outputs / columns / columns;
  if (most_rows > 0 && rows <= most_rows) return;
  throw InputError("explain_interactions gives at most 500 million numbers (4 GB), and " +
                   counted(rows, "row", "rows") + " of " + std::to_string(columns) + " by " +
                   std::to_string(columns) + " columns" +
                   (outputs > 1 ? " by " + std::to_string(outputs) + " outputs" : "") +
                   " would be more; " +
                   (most_rows ? "pass at most " + counted(most_rows, "row", "rows") + " at a time"
                              : "fit a model on fewer columns"));
}

void explain_interactions(const Ensemble& ensemble, const GridReader& reader, size_t rows,
                          size_t features, size_t rounds, const Runtime& runtime, Matrix out) {
  const size_t columns = features - ensemble.features.derived().size(),
               outputs = output_width(ensemble, Output::raw, rounds);
  Numbers values(rows * (columns + 1) * outputs);
  std::vector<u32> scores(rows * outputs);
  const Matrix explained{values.data(), (columns + 1) * outputs, 1};
  explain(ensemble, reader, rows, features, rounds, runtime, explained, scores.data());

  ThreadPool pool(runtime,
                  (rows + 4) * nodes_in_rounds(ensemble, rounds) + rows * columns * columns);
  const ShapModel model(ensemble, rounds, features, pool);
  Shared shared{model, {model.flat_trees(), features}, explained, scores.data()};
  shared.places.resize(features);
  for (const u32 feature : used_features(model.flat_trees(), features)) {
    shared.places[feature] = static_cast<u32>(shared.columns.size());
    shared.columns.push_back(feature < columns
                                 ? std::vector<u32>{feature}
                                 : ensemble.features.derived()[feature - columns].sources);
  }

  const size_t step =
      std::min(kShapRows, kStripRows * divide_up(rows + 1, kStripRows * pool.size()));
  std::vector<std::optional<Interactions>> workers(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    std::optional<Interactions>& own = workers[worker.index];
    if (!own) own.emplace(shared);
    own->explain(reader, block * step, std::min(step, rows - block * step), out, worker);
  });
}

}  // namespace vectorforge
