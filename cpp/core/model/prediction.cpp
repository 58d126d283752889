#include "prediction.hpp"

#include "byte_trees.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Predicts blocks of rows, one tree at a time so that the tree stays in cache.
class Predictor {
 public:
  Predictor(const Ensemble& ensemble, const ByteTrees* compiled, Output output, size_t rounds,
            Offsets offsets)
      : ensemble_(ensemble),
        offsets_(offsets),
        compiled_(compiled),
        output_(output),
        trees_(rounds * ensemble.trees_per_round()),
        order_(ensemble.quantiles) {}

  void run(const GridReader& reader, size_t first, size_t count, Worker& worker, Matrix out) {
    grid_ = reader.read(first, count, cells_), first_ = first, count_ = count, worker_ = &worker;
    if (compiled_) planes_ = compiled_->encode(grid_, count, plane_memory_);
    if (output_ == Output::leaf) {
      for_each_leaf([&](size_t t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
        out(i, t) = static_cast<double>(&leaf - tree.nodes.data());
      });
    } else if (ensemble_.has_joint_trees()) {
      ensemble_.outcome.has_several_classifications() ? average_joint_shares(out)
                                                      : average_joint_means(out);
    } else if (ensemble_.method == Method::tree &&
               (!ensemble_.classes || output_ == Output::value)) {
      for_each_leaf(
          [&](size_t, size_t i, const FlatTree&, const FlatNode& leaf) { out(i, 0) = leaf.value; });
    } else if (ensemble_.method == Method::boosting) {
      add_scores(out);
    } else if (ensemble_.method == Method::adaboost) {
      ensemble_.classes ? count_votes(out) : take_medians(out);
    } else if (ensemble_.classes) {
      const double* shares = average_shares();
      for (size_t i = 0; i < count_; ++i)
        write_classes(shares + i * ensemble_.classes, 1, out.from_row(i));
    } else {
      average_values(out);
    }
  }

 private:
  // Calls visit(tree, first row, leaves) for runs of rows.
  template <class Visit>
  void for_each_tree(Visit visit) {
    constexpr size_t kStep = 512;
    u32 leaves[kStep];
    for (size_t t = 0; compiled_ && t < trees_; ++t) {
      u8 numbers[kByteRows];
      compiled_->find_leaves(t, planes_, numbers);
      const u32* nodes = compiled_->nodes(t);
      for (size_t i = 0; i < count_; ++i) leaves[i] = nodes[numbers[i]];
      visit(t, 0, Span<const u32>{leaves, count_});
      worker_->tick(4 * count_);
    }
    for (size_t t = 0; !compiled_ && t < trees_; ++t) {
      for (size_t first = 0; first < count_; first += kStep) {
        const size_t count = std::min(kStep, count_ - first);
        find_leaves(ensemble_.trees[t], grid_.from_row(first), count, leaves,
                    t > 0 && count_ <= kStep);
        visit(t, first, Span<const u32>{leaves, count});
      }
      worker_->tick(16 * count_);
    }
  }

  template <class Visit>
  void for_each_leaf(Visit visit) {
    for_each_tree([&](size_t t, size_t first, Span<const u32> leaves) {
      const FlatTree& tree = ensemble_.trees[t];
      for (size_t i = 0; i < leaves.size; ++i) visit(t, first + i, tree, tree.nodes[leaves[i]]);
    });
  }

  void average_values(Matrix out) {
    Mean* means = means_.reserve(count_);
    for_each_leaf([&](size_t t, size_t i, const FlatTree&, const FlatNode& leaf) {
      means[i].add(leaf.value, t == 0);
    });
    for (size_t i = 0; i < count_; ++i) out(i, 0) = means[i].result(static_cast<double>(trees_));
  }

  const double* average_shares() {
    const size_t width = ensemble_.leaf_width();
    double* sums = sums_.reserve(count_ * width);
    std::fill_n(sums, count_ * width, 0.0);
    for_each_leaf([&](size_t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
      add_outputs(tree, leaf, sums + i * width);
    });
    for (double& sum : Span<double>{sums, count_ * width}) sum /= static_cast<double>(trees_);
    return sums;
  }

  void average_joint_shares(Matrix out) {
    const size_t width = ensemble_.leaf_width();
    const double* shares = average_shares();
    Numbers classes(ensemble_.outcome.targets.size());
    for (size_t i = 0; i < count_; ++i, shares += width) {
      if (output_ == Output::value) {
        ensemble_.outcome.decide(shares, classes.data());
        for (size_t k = 0; k < classes.size(); ++k) out(i, k) = classes[k];
      } else {
        for (size_t k = 0; k < width; ++k) out(i, k) = shares[k];
      }
    }
  }

  void average_joint_means(Matrix out) {
    const size_t width = ensemble_.leaf_width();
    Mean* means = means_.reserve(count_ * width);
    for_each_leaf([&](size_t t, size_t i, const FlatTree& tree, const FlatNode& leaf) {
      for (const LeafEntry& entry : tree.entries_of(leaf))
        means[i * width + entry.output].add(entry.value, t == 0);
    });
    for (size_t i = 0; i < count_; ++i) {
      for (size_t k = 0; k < width; ++k)
        out(i, k) = means[i * width + k].result(static_cast<double>(trees_));
    }
  }

  void add_trees(double* scores) {
    const size_t outputs = ensemble_.trees_per_round();
    for_each_tree([&](size_t t, size_t first, Span<const u32> leaves) {
      const FlatNode* nodes = ensemble_.trees[t].nodes.data();
      double* sums = scores + t % outputs * count_ + first;
      for (size_t i = 0; i < leaves.size; ++i) sums[i] += nodes[leaves[i]].value;
    });
  }

  // Four rounds share each load and store of a score. They are still added in order.
  void add_compiled_trees(double* scores) {
    const size_t outputs = ensemble_.trees_per_round(), count = count_;
    static constexpr double kNothing[] = {-0.0};  // Adding -0 changes no number.
    for (size_t k = 0; k < outputs; ++k) {
      for (size_t first = k; first < trees_; first += 4 * outputs) {
        u8 leaves[4][kByteRows];
        const double* values[4];
        for (size_t r = 0, t = first; r < 4; ++r, t += outputs) {
          values[r] = t < trees_ ? compiled_->values(t) : kNothing;
          t < trees_ ? compiled_->find_leaves(t, planes_, leaves[r])
                     : std::fill(leaves[r], leaves[r] + count, 0);
        }
        double* sums = scores + k * count;
#pragma GCC unroll 2
        for (size_t i = 0; i < count; ++i) {
          sums[i] = sums[i] + values[0][leaves[0][i]] + values[1][leaves[1][i]] +
                    values[2][leaves[2][i]] + values[3][leaves[3][i]];
        }
        worker_->tick(8 * count);
      }
    }
  }

  void add_scores(Matrix out) {
    const size_t outputs = ensemble_.trees_per_round();
    double* scores = sums_.reserve(count_ * outputs);
    for (size_t k = 0; k < outputs; ++k) {
      std::fill_n(scores + k * count_, count_, ensemble_.initial_scores[k]);
      for (size_t i = 0; offsets_.data && i < count_; ++i) {
        scores[k * count_ + i] +=
            offsets_.data[(first_ + i) * offsets_.row_step + k * offsets_.score_step];
      }
    }
    compiled_ ? add_compiled_trees(scores) : add_trees(scores);
    const Link link = output_ == Output::raw ? Link::identity : ensemble_.link;
    if (link == Link::logit && ensemble_.scores_first_class) {
      for (double& score : Span<double>{scores, count_}) score = -score;
    }
    if (link != Link::identity) apply_link(link, scores, count_, outputs, count_, choose_kernels());
    for (size_t i = 0; i < count_; ++i) {
      const double both[] = {1 - scores[i], scores[i]};
      if (link == Link::logit) {
        write_classes(both, 1, out.from_row(i));
      } else if (link == Link::softmax) {
        write_classes(scores + i, count_, out.from_row(i));
      } else {
        if (outputs > 1) order_.sort(scores + i, count_);
        for (size_t k = 0; k < outputs; ++k) out(i, k) = scores[order_.source(k) * count_ + i];
      }
    }
  }

  // SAMME's probabilities are a softmax of each class's share of the trees' weights.
  void count_votes(Matrix out) {
    const size_t classes = ensemble_.classes;
    double* votes = sums_.reserve(count_ * classes);
    std::fill_n(votes, count_ * classes, 0.0);
    for_each_leaf([&](size_t t, size_t i, const FlatTree&, const FlatNode& leaf) {
      votes[static_cast<size_t>(leaf.value) * count_ + i] += ensemble_.tree_weights[t];
    });
    if (output_ != Output::value) {
      const double scale = vote_scale(classes, total_weight());
      for (double& vote : Span<double>{votes, count_ * classes}) vote *= scale;
      apply_link(Link::softmax, votes, count_, classes, count_, choose_kernels());
    }
    for (size_t i = 0; i < count_; ++i) write_classes(votes + i, count_, out.from_row(i));
  }

  void take_medians(Matrix out) {
    double* values = sums_.reserve(count_ * trees_);
    for_each_leaf([&](size_t t, size_t i, const FlatTree&, const FlatNode& leaf) {
      values[i * trees_ + t] = leaf.value;
    });
    const double half = total_weight() / 2;
    std::vector<std::pair<double, double>> weighted(trees_);
    for (size_t i = 0; i < count_; ++i) {
      for (size_t t = 0; t < trees_; ++t)
        weighted[t] = {values[i * trees_ + t], ensemble_.tree_weights[t]};
      std::sort(weighted.begin(), weighted.end());
      size_t middle = 0;
      for (double weight = weighted[0].second; weight < half && middle + 1 < trees_;)
        weight += weighted[++middle].second;
      out(i, 0) = weighted[middle].first;
    }
  }

  double total_weight() const {
    return std::accumulate(ensemble_.tree_weights.data(), ensemble_.tree_weights.data() + trees_,
                           0.0);
  }

  void write_classes(const double* shares, size_t step, Matrix out) const {
    size_t best = 0;
    for (size_t k = 0; k < ensemble_.classes; ++k) {
      if (output_ != Output::value) out(0, k) = shares[k * step];
      best = shares[k * step] > shares[best * step] ? k : best;
    }
    if (output_ == Output::value) out(0, 0) = static_cast<double>(best);
  }

  const Ensemble& ensemble_;
  const Offsets offsets_;
  const ByteTrees* const compiled_;
  const Output output_;
  const size_t trees_;
  QuantileOrder order_;
  GridCopy cells_;
  Buffer<u8> plane_memory_;
  const u8* planes_ = nullptr;
  Buffer<double> sums_;
  Buffer<Mean> means_;
  Grid grid_{};
  size_t first_ = 0, count_ = 0;
  Worker* worker_ = nullptr;
};

// The rows in a block. Large trees need long blocks, since each block reads every tree again.
size_t block_rows(const Ensemble& ensemble, size_t rows, size_t width, size_t threads) {
  const size_t nodes = ensemble.trees.size() > 1 ? ensemble.trees[0].nodes.size() : 0;
  const size_t longest = std::max<size_t>(1, (size_t{1} << 20) / width);
  const size_t wanted = std::min(std::max<size_t>(nodes ? 128 : 512, nodes / 4), longest);
  return divide_up(rows, divide_up(rows, wanted * threads) * threads);
}

}  // namespace

QuantileOrder::QuantileOrder(const Numbers& quantiles)
    : places_(quantiles.size()), by_score_(quantiles.size()) {
  sort(quantiles.data(), 1);
  for (size_t place = 0; place < places_.size(); ++place) places_[by_score_[place]] = place;
}

void QuantileOrder::sort(const double* scores, size_t step) {
  std::iota(by_score_.begin(), by_score_.end(), size_t{0});
  // An insertion sort, since the scores are mostly in order, and a corrupt model's can be NaN.
  for (size_t i = 1; i < by_score_.size(); ++i) {
    for (size_t k = i; k > 0 && scores[by_score_[k] * step] < scores[by_score_[k - 1] * step]; --k)
      std::swap(by_score_[k], by_score_[k - 1]);
  }
}

double vote_scale(size_t classes, double total_weight) {
  const double other_classes = static_cast<double>(std::max<size_t>(2, classes) - 1);
  return (other_classes + 1) / (other_classes * other_classes * total_weight);
}

void apply_exposures(Numbers offsets, Matrix rates) {
  if (offsets.empty()) return;
  choose_kernels().exponentiate({offsets.data(), offsets.size()});
  for (size_t row = 0; row < offsets.size(); ++row) rates(row, 0) *= offsets[row];
}

size_t output_width(const Ensemble& ensemble, Output output, size_t rounds) {
  if (output == Output::leaf) return rounds * ensemble.trees_per_round();
  if (ensemble.method == Method::boosting && (output == Output::raw || !ensemble.classes))
    return ensemble.trees_per_round();
  if (output == Output::value) return std::max<size_t>(1, ensemble.outcome.targets.size());
  return ensemble.leaf_width();
}

void predict(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             Output output, size_t rounds, const Runtime& runtime, Matrix out, Offsets offsets) {
  if (rows == 0) return;
  ThreadPool pool(runtime, rows * rounds * ensemble.trees_per_round() * 4);
  const size_t width = 1 + ensemble.classes + ensemble.outcome.joint_width() +
                       ensemble.quantiles.size() + ensemble.tree_weights.size() +
                       (reader.copies() ? features : 0);
  std::optional<ByteTrees> compiled;
  if (!reader.is_sparse() && width <= 4096) {
    compiled = ByteTrees::compile({ensemble.trees.data(), rounds * ensemble.trees_per_round()},
                                  features, rows);
  }
  const size_t step =
      compiled ? kByteRows : reader.block_rows(block_rows(ensemble, rows, width, pool.size()));
  std::vector<std::optional<Predictor>> predictors(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    std::optional<Predictor>& predictor = predictors[worker.index];
    if (!predictor)
      predictor.emplace(ensemble, compiled ? &*compiled : nullptr, output, rounds, offsets);
    const size_t first = block * step;
    predictor->run(reader, first, std::min(step, rows - first), worker, out.from_row(first));
  });
}

}  // namespace vectorforge
