// For a leaf of value v, let z be the share of weight that passes a feature's splits on the way
// there, and let o be 1 if the row passes them and else 0. The leaf adds to that feature
//
//   v (o - z) * the integral, over t from 0 to 1, of P(t),
//
// where P(t) is the product of z (1 - t) + o t over the other features.
//
// The integrand is a polynomial, so Gauss-Legendre quadrature with half its degree in points is
// exact. Its terms are all positive, whereas the usual TreeSHAP recurrences subtract, and lose
// precision in deep trees.
#include "shap.hpp"

#include "../tree/statistics.hpp"

#include <map>
#include <utility>

namespace vectorforge {

namespace {

constexpr size_t kRows = 16;  // how many rows are explained at once

struct Rows {
  double of[kRows];
};

struct QuadraturePoint {
  double t, rest, weight;  // rest is 1 - t
};
using Quadrature = std::vector<QuadraturePoint>;

Quadrature gauss_legendre(size_t count) {
  const double n = static_cast<double>(count);
  Quadrature points;
  for (double i = 0; i < n; ++i) {
    // Newton's method, from the cosine that is close to the root. libm's would vary by platform.
    const double angle = 3.141592653589793 * (i + 0.75) / (n + 0.5);
    double x = 1, slope = 1;
    for (double k = 32; k > 0; k -= 2) x = 1 - x * angle * angle / (k * (k - 1));
    for (int iteration = 0; iteration < 6; ++iteration) {
      double value = 1, before = 0;
      for (double k = 1; k <= n; ++k) {
        before = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * before) / k);
      }
      slope = n * (before - x * value) / ((1 - x) * (1 + x));
      x -= value / slope;
    }
    points.push_back({(1 + x) / 2, (1 - x) / 2, 1 / ((1 - x) * (1 + x) * slope * slope)});
  }
  return points;
}

// The data of one tree that is computed once and used for every row.
struct Prepared {
  const FlatTree* tree;
  Numbers weights;
  std::vector<u32> depths;
  const Quadrature* points;
  std::optional<size_t> output;  // the one that its leaves add to, unless they hold vectors
};

// Calls add(output, value) for each raw output that a leaf contributes to.
template <class Add>
void for_each_raw_output(const Prepared& prepared, const FlatNode& leaf, Add add) {
  if (!prepared.output) return for_each_output(*prepared.tree, leaf, add);
  add(*prepared.output, leaf.value);
}

class Explainer {
 public:
  Explainer(size_t features, size_t outputs, double scale)
      : outputs_(outputs), scale_(scale), latest_(features), sums_(features * outputs) {}

  void start(const Grid& grid, size_t count) {
    grid_ = grid, count_ = count;
    std::fill(sums_.begin(), sums_.end(), Rows{});
  }
  // Adds a share of one feature's values to another's.
  void credit(size_t to, size_t from, double share) {
    for (size_t k = 0; k < outputs_; ++k) {
      for (size_t r = 0; r < kRows; ++r)
        sums_[to * outputs_ + k].of[r] += share * sum(from, k).of[r];
    }
  }
  const Rows& sum(size_t feature, size_t output) const {
    return sums_[feature * outputs_ + output];
  }

  void add_tree(const Prepared& prepared, Worker& worker) {
    const FlatTree& tree = *prepared.tree;
    points_ = prepared.points;
    const size_t points = points_->size();
    edges_.resize(tree.depth + 1);
    products_.resize((tree.depth + 1) * points), factors_.resize(products_.size());
    // Edge 0 leads to the root. It has the z and o, both 1, of a feature that is not yet tested.
    edges_[0].share = 1;
    std::fill_n(edges_[0].passes.of, kRows, 1.0);
    std::fill_n(products_.begin(), points, edges_[0].passes);
    for (u32 i = 0; i < tree.nodes.size(); ++i) {
      const size_t depth = prepared.depths[i];
      if (depth > 0) {
        leave(depth - 1);
        enter(tree, i, prepared.weights[i] / prepared.weights[edges_[depth - 1].node]);
      }
      edges_[depth].node = i;
      if (tree.nodes[i].is_leaf())
        add_leaf(prepared, tree.nodes[i]), worker.tick(path_.size() * points);
    }
    leave(0);
  }

 private:
  // The edge into a node. `share` is z and `passes` is o, for the edge's feature along the path so
  // far.
  struct Edge {
    u32 node, feature;
    size_t earlier;  // the depth of the last edge above on the same feature
    double share;
    Rows passes;
  };

  void leave(size_t depth) {
    for (; depth_ > depth; --depth_) {
      latest_[edges_[depth_].feature] = edges_[depth_].earlier;
      if (edges_[depth_].earlier == 0) path_.pop_back();
    }
  }

  void enter(const FlatTree& tree, u32 node, double share) {
    const u32 parent = edges_[depth_].node;
    const FlatNode& split = tree.nodes[parent];
    Edge& edge = edges_[++depth_];
    edge.feature = split.feature();
    edge.earlier = std::exchange(latest_[edge.feature], depth_);
    if (edge.earlier == 0) path_.push_back(edge.feature);
    const Rows passed = edges_[edge.earlier].passes;
    const double share_before = edges_[edge.earlier].share;
    edge.share = share_before * share;
    Rows passes{};
    for (size_t r = 0; r < count_; ++r) {
      const bool right = tree.goes_right(split, grid_.at(grid_.row(r), edge.feature));
      passes.of[r] = passed.of[r] * (right != (node == parent + 1));
    }
    edge.passes = passes;

    const size_t points = points_->size();
    for (size_t q = 0; q < points; ++q) {
      const auto [t, rest, weight] = (*points_)[q];
      const double before = share_before * rest + t, now = edge.share * rest + t;
      const double if_passing = now / before, if_failing = edge.share * rest / before;
      factors_[depth_ * points + q] = weight * (1 - edge.share) / now;
      Rows product = products_[(depth_ - 1) * points + q];
      for (size_t r = 0; r < kRows; ++r) {
        product.of[r] *= passes.of[r] * if_passing + (passed.of[r] - passes.of[r]) * if_failing +
                         (1 - passed.of[r]) * share;
      }
      products_[depth_ * points + q] = product;
    }
  }

  template <class Factor>
  Rows integrate(Factor factor) const {
    Rows sum{};
    for (size_t q = 0, points = points_->size(); q < points; ++q) {
      const double times = factor(q);
      const Rows& product = products_[depth_ * points + q];
#pragma GCC unroll 16
      for (size_t r = 0; r < kRows; ++r) sum.of[r] += times * product.of[r];
    }
    return sum;
  }

  void add_leaf(const Prepared& prepared, const FlatNode& leaf) {
    // Where o is 0, z cancels, so all such features get the same contribution.
    const Rows failing =
        integrate([&](size_t q) { return -(*points_)[q].weight / (*points_)[q].rest; });
    for (const u32 feature : path_) {
      const size_t depth = latest_[feature];
      Rows unit = integrate([&](size_t q) { return factors_[depth * points_->size() + q]; });
      const Rows& passes = edges_[depth].passes;
      for (size_t r = 0; r < kRows; ++r) {
        unit.of[r] = passes.of[r] * unit.of[r] + (1 - passes.of[r]) * failing.of[r];
      }
      for_each_raw_output(prepared, leaf, [&](size_t output, double value) {
        Rows& sum = sums_[feature * outputs_ + output];
        const double scaled = value * scale_;
        for (size_t r = 0; r < kRows; ++r) sum.of[r] += scaled * unit.of[r];
      });
    }
  }

  const size_t outputs_;
  const double scale_;
  Grid grid_{};
  size_t count_ = 0, depth_ = 0;
  const Quadrature* points_ = nullptr;
  std::vector<Edge> edges_;     // by depth
  std::vector<Rows> products_;  // by depth and point, over all features of the path
  Numbers factors_;             // by depth and point, the quadrature weights where o is 1
  std::vector<size_t> latest_;  // by feature, the depth of its last edge
  std::vector<u32> path_;       // the distinct features on the path to the current node
  std::vector<Rows> sums_;
};

}  // namespace

void explain(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             size_t rounds, const Runtime& runtime, Matrix out) {
  const size_t trees = rounds * ensemble.trees_per_round();
  const size_t columns = features - ensemble.features.derived().size();
  const size_t outputs = output_width(ensemble, Output::raw, rounds);
  const AdditiveForm form = ensemble.combination->additive_form(trees).value();
  const Numbers& quantiles = ensemble.combination->quantiles();
  Numbers base = form.bases;
  base.resize(outputs);
  std::map<size_t, Quadrature> quadratures;
  std::vector<Prepared> prepared;
  size_t nodes = 0;
  for (size_t t = 0; t < trees; ++t) {
    const FlatTree& tree = ensemble.trees[t];
    const size_t points = divide_up(std::min(tree.depth, features), 2);
    if (!quadratures.count(points)) quadratures[points] = gauss_legendre(points);
    prepared.push_back({&tree, node_weights(tree), node_depths(tree), &quadratures[points], {}});
    if (!ensemble.has_vector_leaves()) prepared.back().output = t % ensemble.trees_per_round();
    const Numbers& weights = prepared.back().weights;
    for (size_t i = 0; i < tree.nodes.size(); ++i) {
      if (!tree.nodes[i].is_leaf()) continue;
      for_each_raw_output(prepared.back(), tree.nodes[i], [&](size_t output, double value) {
        base[output] += value * form.scale * (weights[i] / weights[0]);
      });
    }
    nodes += tree.nodes.size();
  }

  ThreadPool pool(runtime, rows * nodes);
  std::vector<std::optional<Explainer>> explainers(pool.size());
  std::vector<GridCopy> cells(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, kRows), [&](Worker& worker, size_t block) {
    std::optional<Explainer>& explainer = explainers[worker.index];
    if (!explainer) explainer.emplace(features, outputs, form.scale);
    const size_t first = block * kRows, count = std::min(kRows, rows - first);
    explainer->start(reader.read(first, count, cells[worker.index]), count);
    for (size_t t = 0; t < trees; ++t) explainer->add_tree(prepared[t], worker);
    ensemble.features.for_each_share([&](size_t column, size_t feature, double share) {
      explainer->credit(column, feature, share);
    });
    QuantileOrder order(quantiles);
    for (size_t r = 0; r < count; ++r) {
      Numbers totals(base.begin(), base.begin() + static_cast<std::ptrdiff_t>(quantiles.size()));
      for (size_t k = 0; k < totals.size(); ++k) {
        for (size_t j = 0; j < columns; ++j) totals[k] += explainer->sum(j, k).of[r];
      }
      order.sort(totals.data(), 1);
      for (size_t k = 0; k < outputs; ++k) {
        for (size_t j = 0; j < columns; ++j)
          out(first + r, j * outputs + k) = explainer->sum(j, order.source(k)).of[r];
        out(first + r, columns * outputs + k) = base[order.source(k)];
      }
    }
  });
}

}  // namespace vectorforge
