// Every row is screened by a lower bound on its distance, |q|^2 + |x|^2 - 2 q.x less its greatest
// possible rounding error, in float32. The few that pass are measured from their differences in
// float64, and that alone decides the result.
#include "neighbours.hpp"

#include "../support/arithmetic.hpp"
#include "../support/buffer.hpp"
#include "../support/kernels/kernels.hpp"

namespace vectorforge {

namespace {

constexpr float kEverything = std::numeric_limits<float>::infinity();

double median(Numbers& values, double otherwise) {
  if (values.empty()) return otherwise;
  std::nth_element(values.begin(), values.begin() + std::ptrdiff_t(values.size() / 2),
                   values.end());
  return values[values.size() / 2];
}

class Search {
 public:
  Search(const Numbers& rows, size_t width, size_t k, ThreadPool& pool)
      : rows_(rows),
        width_(width),
        count_(rows.size() / width),
        padded_(divide_up(count_, kScreenRows) * kScreenRows),
        k_(k),
        slack_(static_cast<double>(width + 16) * 0x1p-22) {
    choose_origin_and_unit();
    std::fill_n(float_rows_.reserve(padded_ * (width + 1)) + count_ * (width + 1),
                (padded_ - count_) * (width + 1), 0.0f);
    constexpr size_t kPartRows = 4096;
    pool.for_each(pool.caller(), divide_up(count_, kPartRows), [&](Worker& worker, size_t part) {
      for (size_t i = part * kPartRows; i < std::min(count_, (part + 1) * kPartRows); ++i) {
        float* float_row = &float_rows_[i * (width + 1)];
        float_row[width] = static_cast<float>(to_float32(&rows[i * width], 1, float_row, 1));
        worker.tick(width);
      }
    });
  }

  // Finds the neighbours of up to kScreenQueries queries. Each list in `found` is a heap, with the
  // farthest neighbour on top.
  void run(const double* queries, Span<std::vector<Neighbour>> found, Worker& worker) const {
    std::vector<float> lanes(width_ * kScreenQueries);
    double norms[kScreenQueries];
    float limits[kScreenQueries], scores[kScreenRows * kScreenQueries];
    for (size_t q = 0; q < kScreenQueries; ++q) {
      limits[q] = q < found.size ? kEverything : -kEverything;
      if (q < found.size)
        norms[q] = to_float32(queries + q * width_, -2, &lanes[q], kScreenQueries);
    }
    for (size_t row = 0; row < padded_;) {
      const size_t start = row, last = std::min(padded_, row + 1024 * kScreenRows);
      row = kernels_.screen(lanes.data(), limits, width_, float_rows_.data(), row, last, scores);
      worker.tick((row - start + kScreenQueries) * width_);
      if (row == last) continue;
      for (const float* score = scores; score != std::end(scores); score += kScreenQueries, ++row) {
        for (size_t q = 0; q < found.size && row < count_; ++q) {
          if (score[q] > limits[q]) continue;
          if (offer({distance(queries + q * width_, &rows_[row * width_]), row}, found[q])) {
            const double limit = found[q][0].distance * (1 + slack_) - norms[q] + 1e-30;
            limits[q] = limit < 1e38 ? static_cast<float>(limit) : kEverything;
          }
        }
      }
    }
  }

  // Squared distances that overflowed are all equal. If the sorted list `found` ends in such rows,
  // this chooses and orders them again, by a measure that cannot overflow.
  void order_far_rows(const double* query, std::vector<Neighbour>& found, Worker& worker) const {
    if (!std::isinf(found.back().distance)) return;
    std::vector<Neighbour> far;
    for (size_t row = 0; row < count_; ++row) {
      const double* values = &rows_[row * width_];
      if (std::isinf(distance(query, values))) far.push_back({half_rms_gap(query, values), row});
      worker.tick(width_);
    }
    const auto first = std::lower_bound(found.begin(), found.end(), Neighbour{kInfinity, 0});
    std::partial_sort_copy(far.begin(), far.end(), first, found.end());
    std::for_each(first, found.end(), [](Neighbour& one) { one.distance = kInfinity; });
  }

 private:
  // Half the root mean square of the differences, which is in the order of the distances.
  double half_rms_gap(const double* a, const double* b) const {
    double largest = 0, sum = 0, shared = 0;
    for (size_t j = 0; j < width_; ++j) largest = std::fmax(largest, std::abs(a[j] / 2 - b[j] / 2));
    for (size_t j = 0; j < width_; ++j) {
      const double gap = (a[j] / 2 - b[j] / 2) / largest;
      if (!std::isnan(gap)) sum += gap * gap, ++shared;
    }
    return shared > 0 ? largest * std::sqrt(sum / shared) : kInfinity;
  }

  // Chooses the origin and the unit of the float32 copy from medians, so that outliers do not
  // affect them. Only the speed depends on them.
  void choose_origin_and_unit() {
    Numbers values, gaps;
    for (size_t j = 0; j < width_; ++j) {
      values.clear();
      for (size_t i = 0; i < count_; i += divide_up(count_, 64)) {
        if (std::isfinite(rows_[i * width_ + j])) values.push_back(rows_[i * width_ + j]);
      }
      origin_.push_back(median(values, 0));
      for (const double value : values) {
        if (value != origin_[j]) gaps.push_back(std::abs(value - origin_[j]));
      }
    }
    unit_ = PowerOfTwo(-std::clamp(exponent_above(median(gaps, 1)), -1000, 1000))(1);
  }

  // Writes a row in float32, and returns its squared norm less the slack. A row that is incomplete,
  // or too large for float32, gets a norm of minus infinity and so passes every screen.
  double to_float32(const double* row, float factor, float* out, size_t step) const {
    double norm = 0;
    for (size_t j = 0; j < width_; ++j) {
      const double value = (row[j] - origin_[j]) * unit_;
      norm += value * value;
      out[j * step] = std::abs(value) < 1e15 ? factor * static_cast<float>(value) : 0;
    }
    return norm < 1e30 && slack_ < 0.25 ? norm * (1 - slack_) : -kInfinity;
  }

  double distance(const double* a, const double* b) const {
    double sum = 0;
    size_t shared = 0;
    for (size_t j = 0; j < width_; ++j) {
      const double gap = (a[j] - b[j]) * unit_;
      if (!std::isnan(gap)) sum += gap * gap, ++shared;
    }
    if (shared == width_) return sum;
    return shared ? sum * static_cast<double>(width_) / static_cast<double>(shared) : kInfinity;
  }

  // Adds the candidate if it is among the k nearest so far. Returns true if it was added and the
  // heap is full.
  bool offer(Neighbour candidate, std::vector<Neighbour>& heap) const {
    if (heap.size() == k_) {
      if (!(candidate < heap[0])) return false;
      std::pop_heap(heap.begin(), heap.end());
      heap.pop_back();
    }
    heap.push_back(candidate);
    std::push_heap(heap.begin(), heap.end());
    return heap.size() == k_;
  }

  const Kernels& kernels_ = choose_kernels();
  const Numbers& rows_;
  const size_t width_, count_, padded_, k_;
  // The relative margin for rounding. The error from rounding the inputs and summing in float32 is
  // under (width + 4) 2^-23 (|q|^2 + |x|^2).
  const double slack_;
  Numbers origin_;
  double unit_ = 1;
  Buffer<float> float_rows_;
};

}  // namespace

void find_neighbours(const Numbers& rows, const Numbers& queries, size_t width, size_t k,
                     const Runtime& runtime, const NeighbourVisitor& visit) {
  const size_t count = queries.size() / width, batches = divide_up(count, kScreenQueries);
  ThreadPool pool(runtime, rows.size() * batches);
  const Search search(rows, width, k, pool);
  pool.for_each(pool.caller(), batches, [&](Worker& worker, size_t batch) {
    const size_t first = batch * kScreenQueries;
    std::vector<std::vector<Neighbour>> found(std::min(kScreenQueries, count - first));
    search.run(&queries[first * width], {found.data(), found.size()}, worker);
    for (size_t q = 0; q < found.size(); ++q) {
      std::sort_heap(found[q].begin(), found[q].end());
      search.order_far_rows(&queries[(first + q) * width], found[q], worker);
      visit(first + q, found[q]);
    }
  });
}

double vote(const std::vector<Neighbour>& neighbours, size_t k, const Numbers& class_of) {
  Numbers votes(k);
  for (size_t i = 0; i < k; ++i) votes[i] = class_of[neighbours[i].row];
  std::sort(votes.begin(), votes.end());
  size_t winner = 0, longest = 0;
  for (size_t start = 0, i = 0; i < k; ++i) {
    if (votes[i] != votes[start]) start = i;
    if (i - start > longest) longest = i - start, winner = start;
  }
  return votes[winner];
}

}  // namespace vectorforge
