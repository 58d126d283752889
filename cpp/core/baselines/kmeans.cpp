#include "kmeans.hpp"

#include "../support/arithmetic.hpp"
#include "../support/buffer.hpp"
#include "../support/kernels/kernels.hpp"
#include "../support/random.hpp"
#include "../support/text.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kBlockRows = 256;

// Lloyd's algorithm. It works on a copy of the table in panels of kLanes rows, scaled by a power of
// two so that no square overflows. The rows are summed in parts that depend only on the table's
// shape, and the parts are added in order, so the threads do not affect the result.
class Lloyd {
 public:
  Lloyd(const NumericTable& table, int exponent, size_t k, const Runtime& runtime)
      : rows_(table.rows()),
        width_(table.width()),
        k_(k),
        blocks_(divide_up(rows_, kBlockRows)),
        parts_(std::clamp<size_t>(rows_ / std::max(kBlockRows, 4 * k), 1, 64)),
        pool_(runtime, rows_ * width_ * k),
        distances_(blocks_ * kBlockRows),
        labels_(distances_.size()) {
    panels_.reserve(distances_.size() * width_);
    const PowerOfTwo scale(-exponent);
    each_block(1, [&](size_t, size_t first, size_t count) {
      double values[kBlockRows] = {};
      for (size_t j = 0; j < width_; ++j) {
        table.read(j, first, count, values);
        for (size_t i = 0; i < kBlockRows; ++i) cells(first + i)[j * kLanes] = scale(values[i]);
      }
    });
  }

  Clusters run(Random random, const ClusterOptions& options) {
    Clusters result{choose_starts(random), {}, 0, 0};
    while (result.iterations < options.max_iterations) {
      ++result.iterations;
      if (move(result.centres) <= options.tolerance) break;
    }
    result.labels = assign(result.centres);
    result.inertia = total_distance();
    return result;
  }

  Numbers assign(const Numbers& centres) {
    each_block(k_, [&](size_t, size_t first, size_t count) { label(centres, first, count); });
    return Numbers(labels_.data(), labels_.data() + rows_);
  }

 private:
  template <class Body>
  void each_block(size_t passes, Body body) {
    pool_.for_each(pool_.caller(), parts_, [&](Worker& worker, size_t part) {
      for (size_t b = blocks_ * part / parts_; b < blocks_ * (part + 1) / parts_; ++b) {
        body(part, b * kBlockRows, std::min(kBlockRows, rows_ - b * kBlockRows));
        worker.tick(kBlockRows * width_ * passes);
      }
    });
  }

  // A row's values are kLanes apart.
  double* cells(size_t row) const {
    return &panels_[row / kLanes * kLanes * width_ + row % kLanes];
  }

  void copy_row(size_t row, double* out) const {
    for (size_t j = 0; j < width_; ++j) out[j] = cells(row)[j * kLanes];
  }

  void label(const Numbers& centres, size_t first, size_t count) {
    kernels_.nearest(cells(first), count, width_, centres.data(), k_, &distances_[first],
                     &labels_[first]);
  }

  double total_distance() const {
    return std::accumulate(distances_.data(), distances_.data() + rows_, 0.0);
  }

  // Greedy k-means++: each centre is the best of a few rows, which are drawn in proportion to their
  // squared distance from the nearest centre so far.
  Numbers choose_starts(Random& random) {
    const size_t most_trials = 2 + static_cast<size_t>(portable_log(static_cast<double>(k_)));
    Numbers centres(k_ * width_), candidates(most_trials * width_), cumulative(rows_);
    std::vector<Numbers> tried(most_trials, Numbers(distances_.size()));
    std::fill(distances_.begin(), distances_.end(), kInfinity);
    for (size_t c = 0; c < k_; ++c) {
      const size_t trials = c == 0 ? 1 : most_trials;
      std::partial_sum(distances_.data(), distances_.data() + rows_, cumulative.begin());
      if (cumulative.back() == 0) {
        throw InputError("k is " + std::to_string(k_) + ", but X has only " +
                         counted(c, "distinct row", "distinct rows"));
      }
      for (size_t t = 0; t < trials; ++t) {
        const auto drawn = std::upper_bound(cumulative.begin(), cumulative.end() - 1,
                                            random.fraction() * cumulative.back());
        copy_row(c == 0 ? random.below(rows_) : static_cast<size_t>(drawn - cumulative.begin()),
                 &candidates[t * width_]);
      }
      std::vector<Numbers> totals(trials, Numbers(parts_));
      each_block(trials, [&](size_t part, size_t first, size_t count) {
        for (size_t t = 0; t < trials; ++t) {
          double *distances = &tried[t][first], total = 0;
          kernels_.nearest(cells(first), count, width_, &candidates[t * width_], 1, distances,
                           &labels_[first]);
          for (size_t i = 0; i < count; ++i) {
            total += distances[i] = std::min(distances[i], distances_[first + i]);
          }
          totals[t][part] += total;
        }
      });
      const auto total = [&](size_t t) {
        return std::accumulate(totals[t].begin(), totals[t].end(), 0.0);
      };
      size_t best = 0;
      for (size_t t = 1; t < trials; ++t) best = total(t) < total(best) ? t : best;
      distances_.swap(tried[best]);
      std::copy_n(&candidates[best * width_], width_, &centres[c * width_]);
    }
    return centres;
  }

  // Moves each centre to the mean of its rows, and returns the total squared movement. Summing
  // offsets from the centre keeps precision when the values are large but close together.
  double move(Numbers& centres) {
    const size_t width = width_, stride = width + 1;
    std::vector<Numbers> sums(parts_, Numbers(k_ * stride));
    const Numbers before = labels_;
    each_block(k_, [&](size_t part, size_t first, size_t count) {
      label(centres, first, count);
      for (size_t row = first; row < first + count; ++row) {
        const size_t c = static_cast<u32>(labels_[row]);
        const double *values = cells(row), *centre = &centres[c * width];
        double* sum = &sums[part][c * stride];
#pragma GCC unroll 4
        for (size_t j = 0; j < width; ++j) sum[j] += values[j * kLanes] - centre[j];
        ++sum[width];
      }
    });
    for (size_t part = 1; part < parts_; ++part) {
      for (size_t i = 0; i < k_ * stride; ++i) sums[0][i] += sums[part][i];
    }
    double movement = 0;
    for (size_t c = 0; c < k_; ++c) {
      const double* sum = &sums[0][c * stride];
      if (sum[width] == 0) {  // an empty cluster restarts at the row farthest from its centre
        double* farthest = std::max_element(distances_.data(), distances_.data() + rows_);
        copy_row(static_cast<size_t>(farthest - distances_.data()), &centres[c * width]);
        *farthest = 0, movement = kInfinity;
        continue;
      }
      for (size_t j = 0; j < width; ++j) {
        const double step = sum[j] / sum[width];
        centres[c * width + j] += step, movement += step * step;
      }
    }
    const bool settled = std::equal(before.data(), before.data() + rows_, labels_.data());
    return settled && movement < kInfinity ? 0 : movement;
  }

  const Kernels& kernels_ = choose_kernels();
  const size_t rows_, width_, k_, blocks_, parts_;
  ThreadPool pool_;
  Buffer<double> panels_;
  Numbers distances_, labels_;
};

Numbers in_order_of_first_row(const Clusters& clusters, size_t k) {
  const size_t width = clusters.centres.size() / k;
  Numbers ordered;
  std::vector<bool> seen(k);
  const auto add = [&](size_t c) {
    const double* centre = &clusters.centres[c * width];
    if (!seen[c]) ordered.insert(ordered.end(), centre, centre + width);
    seen[c] = true;
  };
  for (const double label : clusters.labels) add(static_cast<size_t>(label));
  for (size_t c = 0; c < k; ++c) add(c);
  return ordered;
}

}  // namespace

Clusters find_clusters(const NumericTable& table, int exponent, const ClusterOptions& options,
                       const Runtime& runtime) {
  Lloyd lloyd(table, exponent, options.k, runtime);
  Clusters best;
  for (size_t restart = 0; restart < options.restarts; ++restart) {
    Clusters found = lloyd.run(Random(options.seed).derive(Purpose::sampling, restart), options);
    if (found.inertia < best.inertia) best = std::move(found);
  }
  best.centres = in_order_of_first_row(best, options.k);
  best.labels = lloyd.assign(best.centres);
  const PowerOfTwo restore(exponent);
  for (double& value : best.centres) value = restore(value);
  best.inertia = restore(restore(best.inertia));
  return best;
}

Numbers assign_clusters(const NumericTable& table, Numbers centres, const Runtime& runtime) {
  double largest = 0;
  for (const double value : centres) largest = std::max(largest, std::abs(value));
  const int exponent = exponent_above(largest);
  std::transform(centres.begin(), centres.end(), centres.begin(), PowerOfTwo(-exponent));
  return Lloyd(table, exponent, centres.size() / table.width(), runtime).assign(centres);
}

}  // namespace vectorforge
