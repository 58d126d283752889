#include "prediction.hpp"

namespace vectorforge {

namespace {

// Predicts blocks of rows, one tree at a time so that the tree stays in cache.
class Predictor {
 public:
  Predictor(const Ensemble& ensemble, Output output, size_t rounds)
      : ensemble_(ensemble), output_(output), trees_(rounds * ensemble.trees_per_round()) {}

  void run(const GridReader& reader, size_t first, size_t count, Worker& worker, Matrix out) {
    grid_ = reader.read(first, count, cells_), count_ = count, worker_ = &worker;
    if (output_ == Output::leaf) {
      for_each_leaf([&](size_t t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
        out(i, t) = static_cast<double>(&leaf - tree.nodes.data());
      });
    } else if (ensemble_.method == Method::tree &&
               (output_ == Output::value || !ensemble_.classes)) {
      for_each_leaf(
          [&](size_t, size_t i, const FlatTree&, const FlatNode& leaf) { out(i, 0) = leaf.value; });
    } else if (ensemble_.classes) {
      average_shares(out);
    } else {
      average_values(out);
    }
  }

 private:
  template <class Visit>
  void for_each_leaf(Visit visit) {
    constexpr size_t kStep = 512;
    u32 leaves[kStep];
    for (size_t t = 0; t < trees_; ++t) {
      const FlatTree& tree = ensemble_.trees[t];
      for (size_t first = 0; first < count_; first += kStep) {
        const size_t count = std::min(kStep, count_ - first);
        find_leaves(tree, grid_.from_row(first), count, leaves);
        for (size_t i = 0; i < count; ++i) visit(t, first + i, tree, tree.nodes[leaves[i]]);
      }
      worker_->tick(16 * count_);
    }
  }

  void average_values(Matrix out) {
    Mean* means = means_.reserve(count_);
    for_each_leaf([&](size_t t, size_t i, const FlatTree&, const FlatNode& leaf) {
      means[i].add(leaf.value, t == 0);
    });
    for (size_t i = 0; i < count_; ++i) out(i, 0) = means[i].result(static_cast<double>(trees_));
  }

  void average_shares(Matrix out) {
    const size_t classes = ensemble_.classes;
    double* sums = sums_.reserve(count_ * classes);
    std::fill_n(sums, count_ * classes, 0.0);
    for_each_leaf([&](size_t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
      add_shares(tree, leaf, sums + i * classes);
    });
    for (double& sum : Span<double>{sums, count_ * classes}) sum /= static_cast<double>(trees_);
    for (size_t i = 0; i < count_; ++i) write_classes(sums + i * classes, out.from_row(i));
  }

  void write_classes(const double* shares, Matrix out) const {
    const size_t classes = ensemble_.classes;
    if (output_ == Output::value) {
      out(0, 0) = static_cast<double>(std::max_element(shares, shares + classes) - shares);
      return;
    }
    for (size_t k = 0; k < classes; ++k) out(0, k) = shares[k];
  }

  const Ensemble& ensemble_;
  const Output output_;
  const size_t trees_;
  Buffer<double> cells_, sums_;
  Buffer<Mean> means_;
  Grid grid_{};
  size_t count_ = 0;
  Worker* worker_ = nullptr;
};

// A block should be long enough to repay fetching the trees, and no longer.
size_t block_rows(const Ensemble& ensemble, size_t rows, size_t width, size_t threads) {
  const size_t nodes = ensemble.trees.size() > 1 ? ensemble.trees[0].nodes.size() : 0;
  const size_t longest = std::max<size_t>(1, (size_t{1} << 20) / width);
  const size_t wanted = std::min(std::max<size_t>(512, nodes / 4), longest);
  return divide_up(rows, divide_up(rows, wanted * threads) * threads);
}

}  // namespace

size_t output_width(const Ensemble& ensemble, Output output, size_t rounds) {
  if (output == Output::leaf) return rounds * ensemble.trees_per_round();
  if (output == Output::raw && ensemble.method == Method::boosting)
    return ensemble.trees_per_round();
  return output == Output::value ? 1 : std::max<size_t>(1, ensemble.classes);
}

void predict(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             Output output, size_t rounds, const Runtime& runtime, Matrix out) {
  if (rows == 0) return;
  Team team(runtime, rows * rounds * ensemble.trees_per_round() * 4);
  const size_t width = 1 + ensemble.classes + (reader.copies() ? features : 0);
  const size_t step = block_rows(ensemble, rows, width, team.size());
  std::vector<std::optional<Predictor>> predictors(team.size());
  team.for_each(team.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    std::optional<Predictor>& predictor = predictors[worker.index];
    if (!predictor) predictor.emplace(ensemble, output, rounds);
    const size_t first = block * step;
    predictor->run(reader, first, std::min(step, rows - first), worker, out.from_row(first));
  });
}

}  // namespace vectorforge
