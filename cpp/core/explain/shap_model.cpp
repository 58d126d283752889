#include "shap_model.hpp"

namespace vectorforge {

static Quadrature gauss_legendre(size_t count) {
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

size_t nodes_in_rounds(const Ensemble& ensemble, size_t rounds) {
  size_t nodes = 0;
  for (size_t t = 0; t < rounds * ensemble.trees_per_round(); ++t)
    nodes += ensemble.trees[t].nodes.size();
  return nodes;
}

ShapModel::ShapModel(const Ensemble& model, size_t rounds, size_t feature_count, ThreadPool& pool)
    : ensemble(model),
      features(feature_count),
      outputs(output_width(model, Output::raw, rounds)),
      has_complement(model.trees_have_classes() && outputs == 2),
      trees(rounds * model.trees_per_round()) {
  const size_t count = trees.size();
  const AdditiveForm form = ensemble.combination->additive_form(count).value();
  std::vector<std::optional<ShapTreeMaker>> makers(pool.size());
  pool.for_each(pool.caller(), count, [&](Worker& worker, size_t t) {
    std::optional<ShapTreeMaker>& maker = makers[worker.index];
    if (!maker) maker.emplace(features, form.scale / kShapHeadroom);
    const FlatTree& tree = ensemble.trees[t];
    trees[t] = ensemble.has_vector_leaves()
                   ? maker->for_vectors(tree, has_complement)
                   : maker->for_number(tree, t % ensemble.trees_per_round());
    worker.tick(8 * tree.nodes.size());
  });
  starts = form.bases, starts.resize(outputs), bases = starts;
  for (size_t t = 0; t < count; ++t) {
    for (const OutputTree& tree : trees[t]) {
      bases[tree.output] += tree.mean * kShapHeadroom;
      const size_t points = divide_up(tree.most_features, 2);
      if (!quadratures.count(points)) quadratures[points] = gauss_legendre(points);
    }
  }
  if (has_complement) bases[0] = 1 - bases[1];
}

}  // namespace vectorforge
