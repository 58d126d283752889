#include "queries.hpp"

#include "../support/arithmetic.hpp"
#include "../support/first_equal.hpp"
#include "../support/kernels/kernels.hpp"
#include "../support/text.hpp"

#include <numeric>

namespace vectorforge {
namespace {

// Each grade doubles the gain, so a y beyond this is a count or a price that has yet to be graded.
constexpr double kHighestGrade = 31;
constexpr double kLogOfTwo = 0.6931471805599453;

// The gain of a whole grade is exact.
Numbers gains_of(const double* relevance, size_t count) {
  Numbers gains(count);
  for (size_t row = 0; row < count; ++row)
    gains[row] = (relevance[row] - std::floor(relevance[row])) * kLogOfTwo;
  choose_kernels().exponentiate({gains.data(), count});
  for (size_t row = 0; row < count; ++row) {
    const int grade = static_cast<int>(std::clamp(relevance[row], 0.0, kHighestGrade));
    gains[row] = gains[row] * static_cast<double>(u64{1} << grade) - 1;
  }
  return gains;
}

// The highest scores of a query so far, each with the rows that have it.
class Leaders {
 public:
  void add(double score, double gain) {
    if (size_ == kNdcgDepth && score < ties_[size_ - 1].score) return;
    size_t place = size_;
    while (place > 0 && ties_[place - 1].score <= score) --place;
    if (place == size_ || ties_[place].score != score) {
      size_ = std::min(size_ + 1, kNdcgDepth);
      for (size_t k = size_ - 1; k > place; --k) ties_[k] = ties_[k - 1];
      ties_[place] = {score, 0, 0};
    }
    ties_[place].gains += gain, ++ties_[place].rows;
  }

  double discounted_gain(const double* discounts) const {
    double sum = 0;
    for (size_t k = 0, rank = 0; k < size_; ++k) {
      for (const size_t end = std::min(kNdcgDepth, rank + ties_[k].rows); rank < end; ++rank)
        sum += discounts[rank] * ties_[k].gains / static_cast<double>(ties_[k].rows);
    }
    return sum;
  }

 private:
  struct Tie {
    double score, gains;
    size_t rows;
  };
  Tie ties_[kNdcgDepth];
  size_t size_ = 0;
};

}  // namespace

void check_relevance(const Target& target, const std::string& user) {
  if (target.lowest < 0) target.reject_lowest(user, "a relevance of at least 0");
  if (target.highest <= kHighestGrade) return;
  throw InputError(user + " needs y to be a grade of relevance from 0 to " +
                   format_number(kHighestGrade) + ", but it reaches " +
                   format_number(target.highest) +
                   "; each grade doubles a row's worth, so cut y into a few or take log2(1 + y)");
}

double rank_discount(size_t rank) {
  return kLogOfTwo / portable_log(static_cast<double>(rank + 2));
}

Queries::Queries(const double* groups, const double* relevance, size_t count)
    : rows(count), starts{0}, gains(gains_of(relevance, count)) {
  std::vector<u32> query_of = first_equal(Numbers(groups, groups + count));
  for (size_t row = 0; row < count; ++row) {
    if (query_of[row] == row) {
      query_of[row] = static_cast<u32>(size()), starts.push_back(0);
    } else {
      query_of[row] = query_of[query_of[row]];
    }
    ++starts[query_of[row] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<size_t> next = starts;
  for (u32 row = 0; row < count; ++row) rows[next[query_of[row]]++] = row;
  for (size_t query = 0; query < size(); ++query) {
    std::sort(rows.data() + starts[query], rows.data() + starts[query + 1],
              [&](u32 a, u32 b) { return std::pair(gains[b], a) < std::pair(gains[a], b); });
  }
}

double Queries::ideal_gain(size_t query, const Weights& weights,
                           Span<const double> discounts) const {
  double sum = 0;
  size_t rank = 0;
  for (const u32 row : rows_of(query)) {
    if (weights[row] == 0) continue;
    sum += discounts[rank] * gains[row];
    if (++rank == discounts.size) break;
  }
  return sum;
}

double Queries::ndcg(const double* scores, const Weights& weights) const {
  double discounts[kNdcgDepth], sum = 0, total = 0;
  for (size_t rank = 0; rank < kNdcgDepth; ++rank) discounts[rank] = rank_discount(rank);
  for (size_t query = 0; query < size(); ++query) {
    Leaders leaders;
    double weight = 0, present = 0;
    for (const u32 row : rows_of(query)) {
      if (weights[row] > 0) leaders.add(scores[row], gains[row]), weight += weights[row], ++present;
    }
    if (present == 0) continue;
    const double ideal = ideal_gain(query, weights, {discounts, kNdcgDepth});
    sum += weight / present * (ideal > 0 ? leaders.discounted_gain(discounts) / ideal : 1);
    total += weight / present;
  }
  return sum / total;
}

}  // namespace vectorforge
