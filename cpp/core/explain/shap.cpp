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
#include "shap_model.hpp"

namespace vectorforge {

namespace {

class Explainer {
 public:
  Explainer(const ShapModel& model, const ListedSplits& splits, u32* sources)
      : model_(model), sources_(sources), sides_(splits) {}

  void explain(const GridReader& reader, size_t first, size_t count, Matrix out, Worker& worker) {
    height_ = divide_up(count, 8) * 8;
    const size_t size = model_.features * model_.outputs * height_;
    std::fill_n(sums_.reserve(size), size, 0.0);
    sides_.start(reader.read(first, count, cells_), count);
    for (size_t t = 0; t < model_.trees.size(); ++t) add_tree(t, worker);
    model_.ensemble.features.for_each_share([&](size_t column, size_t feature, double share) {
      for (size_t i = 0; i < model_.outputs * height_; ++i)
        sums(column, 0)[i] += share * sums(feature, 0)[i];
    });
    for (size_t r = 0; r < count; ++r) {
      write(r, out.from_row(first + r));
      for (size_t k = 0; sources_ && k < model_.outputs; ++k)
        sources_[(first + r) * model_.outputs + k] = static_cast<u32>(order_.source(k));
    }
  }

 private:
  double* sums(size_t feature, size_t output) const {
    return &sums_[(feature * model_.outputs + output) * height_];
  }

  void add_tree(size_t t, Worker& worker) {
    const u64* goes_right = sides_.find(t, kernels_);
    frames_.reserve(model_.ensemble.trees[t].depth);
    for (const OutputTree& tree : model_.trees[t]) {
      const Quadrature& points = model_.quadrature(tree);
      for (size_t q = 0; q < points.size(); q += kShapPoints) {
        kernels_.shapley({{tree.splits.data(), tree.splits.size()},
                          goes_right,
                          {&points[q], std::min(kShapPoints, points.size() - q)}},
                         height_, frames_.data(), sums(0, tree.output), model_.outputs * height_);
        worker.tick(tree.splits.size() * height_);
      }
    }
  }

  double value(size_t row, size_t column, size_t output) const {
    return model_.result(output, [&](size_t k) { return sums(column, k)[row]; });
  }

  void write(size_t row, Matrix out) {
    const Ensemble& ensemble = model_.ensemble;
    const size_t columns = model_.columns(), outputs = model_.outputs;
    Numbers totals(ensemble.combination->quantiles().size());
    for (size_t k = 0; k < totals.size(); ++k) {
      totals[k] = model_.bases[k];
      for (size_t j = 0; j < columns; ++j) totals[k] += value(row, j, k);
    }
    order_.sort(totals.data(), 1);
    for (size_t k = 0; k < outputs; ++k) {
      for (size_t j = 0; j < columns; ++j)
        out(0, j * outputs + k) = value(row, j, order_.source(k));
      out(0, columns * outputs + k) = model_.bases[order_.source(k)];
    }
  }

  const ShapModel& model_;
  u32* const sources_;
  const Kernels& kernels_ = choose_kernels();
  QuantileOrder order_{model_.ensemble.combination->quantiles()};
  GridCopy cells_;
  BlockSides sides_;
  Buffer<ShapFrame> frames_;
  Buffer<double> sums_;  // by feature, then output, then row
  size_t height_ = 0;    // the block's rows, rounded up to whole vectors
};

}  // namespace

void explain(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             size_t rounds, const Runtime& runtime, Matrix out, u32* sources) {
  ThreadPool pool(runtime, (rows / 4 + 4) * nodes_in_rounds(ensemble, rounds));
  const ShapModel model(ensemble, rounds, features, pool);
  const ListedSplits splits(model.flat_trees(), features);
  const size_t step = std::min(kShapRows, 8 * divide_up(rows + 1, 8 * pool.size()));
  std::vector<std::optional<Explainer>> explainers(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    std::optional<Explainer>& explainer = explainers[worker.index];
    if (!explainer) explainer.emplace(model, splits, sources);
    explainer->explain(reader, block * step, std::min(step, rows - block * step), out, worker);
  });
}

}  // namespace vectorforge
