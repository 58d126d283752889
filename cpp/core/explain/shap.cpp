// Let each feature be known with chance t, and averaged over otherwise. A feature's SHAP value is
// the integral, over t from 0 to 1, of what knowing it adds to the expected prediction. The
// integrand is a polynomial, so Gauss-Legendre quadrature with half its degree in points is exact.
//
// Take a split that sends the shares l and r of its weight left and right. Let s be the share that
// passes the splits above it on the same feature, and F = s (1 - t) + t. A row's *turn* is r if it
// passes those splits too and goes left, -l if it passes them and goes right, and otherwise 0. Then
// the chance of going left is l + turn t / F, and the split adds to its feature's integrand
//
//   turn (s / F^2) P (H_left - H_right),
//
// where P is the chance of reaching the split, and H is the expected prediction below a child. So
// one pass down a tree, for P, and one back up, for H, serve all features.
#include "shap.hpp"

#include "block_sides.hpp"
#include "shap_trees.hpp"

#include <map>
#include <utility>

namespace vectorforge {

namespace {

using Quadrature = std::vector<QuadraturePoint>;

// The leaves are halved, and the results doubled, so that a difference cannot overflow.
constexpr double kHeadroom = 2;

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

// What is computed once, and used for every row.
struct Prepared {
  Prepared(const Ensemble& model, size_t count, size_t feature_count, size_t output_count,
           ThreadPool& pool)
      : ensemble(model),
        features(feature_count),
        outputs(output_count),
        has_complement(model.trees_have_classes() && outputs == 2),
        splits({model.trees.data(), count}, features),
        trees(count) {
    const AdditiveForm form = ensemble.combination->additive_form(count).value();
    std::vector<std::optional<ShapTreeMaker>> makers(pool.size());
    pool.for_each(pool.caller(), count, [&](Worker& worker, size_t t) {
      std::optional<ShapTreeMaker>& maker = makers[worker.index];
      if (!maker) maker.emplace(features, form.scale / kHeadroom);
      const FlatTree& tree = ensemble.trees[t];
      trees[t] = ensemble.has_vector_leaves()
                     ? maker->for_vectors(tree, has_complement)
                     : maker->for_number(tree, t % ensemble.trees_per_round());
      worker.tick(8 * tree.nodes.size());
    });
    bases = form.bases, bases.resize(outputs);
    for (size_t t = 0; t < count; ++t) {
      for (const OutputTree& tree : trees[t]) {
        bases[tree.output] += tree.mean * kHeadroom;
        const size_t points = divide_up(tree.most_features, 2);
        if (!quadratures.count(points)) quadratures[points] = gauss_legendre(points);
      }
    }
    if (has_complement) bases[0] = 1 - bases[1];
  }

  const Ensemble& ensemble;
  const size_t features, outputs;
  const bool has_complement;  // whether output 0 is 1 less output 1, and so needs no trees
  const ListedSplits splits;
  std::vector<std::vector<OutputTree>> trees;
  std::map<size_t, Quadrature> quadratures;  // by their number of points
  Numbers bases;
};

class Explainer {
 public:
  explicit Explainer(const Prepared& prepared) : prepared_(prepared), sides_(prepared.splits) {}

  void explain(const GridReader& reader, size_t first, size_t count, Matrix out, Worker& worker) {
    height_ = divide_up(count, 8) * 8;
    const size_t size = prepared_.features * prepared_.outputs * height_;
    std::fill_n(sums_.reserve(size), size, 0.0);
    sides_.start(reader.read(first, count, cells_), count);
    for (size_t t = 0; t < prepared_.trees.size(); ++t) add_tree(t, worker);
    prepared_.ensemble.features.for_each_share([&](size_t column, size_t feature, double share) {
      for (size_t i = 0; i < prepared_.outputs * height_; ++i)
        sums(column, 0)[i] += share * sums(feature, 0)[i];
    });
    for (size_t r = 0; r < count; ++r) write(r, out.from_row(first + r));
  }

 private:
  double* sums(size_t feature, size_t output) const {
    return &sums_[(feature * prepared_.outputs + output) * height_];
  }

  void add_tree(size_t t, Worker& worker) {
    const u64* goes_right = sides_.find(t, kernels_);
    frames_.reserve(prepared_.ensemble.trees[t].depth);
    for (const OutputTree& tree : prepared_.trees[t]) {
      const Quadrature& points = prepared_.quadratures.at(divide_up(tree.most_features, 2));
      for (size_t q = 0; q < points.size(); q += kShapPoints) {
        kernels_.shapley({{tree.splits.data(), tree.splits.size()},
                          goes_right,
                          {&points[q], std::min(kShapPoints, points.size() - q)}},
                         height_, frames_.data(), sums(0, tree.output),
                         prepared_.outputs * height_);
        worker.tick(tree.splits.size() * height_);
      }
    }
  }

  double value(size_t row, size_t column, size_t output) const {
    const bool is_complement = prepared_.has_complement && output == 0;
    return kHeadroom * (is_complement ? 0 - sums(column, 1)[row] : sums(column, output)[row]);
  }

  void write(size_t row, Matrix out) {
    const Ensemble& ensemble = prepared_.ensemble;
    const size_t columns = prepared_.features - ensemble.features.derived().size(),
                 outputs = prepared_.outputs;
    Numbers totals(ensemble.combination->quantiles().size());
    for (size_t k = 0; k < totals.size(); ++k) {
      totals[k] = prepared_.bases[k];
      for (size_t j = 0; j < columns; ++j) totals[k] += value(row, j, k);
    }
    order_.sort(totals.data(), 1);
    for (size_t k = 0; k < outputs; ++k) {
      for (size_t j = 0; j < columns; ++j)
        out(0, j * outputs + k) = value(row, j, order_.source(k));
      out(0, columns * outputs + k) = prepared_.bases[order_.source(k)];
    }
  }

  const Prepared& prepared_;
  const Kernels& kernels_ = choose_kernels();
  QuantileOrder order_{prepared_.ensemble.combination->quantiles()};
  GridCopy cells_;
  BlockSides sides_;
  Buffer<ShapFrame> frames_;
  Buffer<double> sums_;  // by feature, then output, then row
  size_t height_ = 0;    // the block's rows, rounded up to whole vectors
};

}  // namespace

void explain(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             size_t rounds, const Runtime& runtime, Matrix out) {
  const size_t trees = rounds * ensemble.trees_per_round();
  size_t nodes = 0;
  for (size_t t = 0; t < trees; ++t) nodes += ensemble.trees[t].nodes.size();
  ThreadPool pool(runtime, (rows / 4 + 4) * nodes);
  const Prepared prepared(ensemble, trees, features, output_width(ensemble, Output::raw, rounds),
                          pool);
  const size_t step = std::min(kShapRows, 8 * divide_up(rows + 1, 8 * pool.size()));
  std::vector<std::optional<Explainer>> explainers(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    std::optional<Explainer>& explainer = explainers[worker.index];
    if (!explainer) explainer.emplace(prepared);
    explainer->explain(reader, block * step, std::min(step, rows - block * step), out, worker);
  });
}

}  // namespace vectorforge
