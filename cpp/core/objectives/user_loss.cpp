// A loss that the user wrote, as a function of y and the scores that returns gradients and
// hessians.
//
// The function gives no value of the loss, which the history, early stopping and an automatic fit's
// choices all need. So each row's loss is traced: from one call to the next it changes by the step
// of the score times the mean of the two gradients. That is exact for a quadratic loss, and close
// for any other over the short steps of boosting.
#include "../support/text.hpp"
#include "objective.hpp"

namespace vectorforge {
namespace {

using View = Span<const double>;

[[noreturn]] void reject(size_t round, const std::string& fault) {
  throw InputError("in round " + std::to_string(round) + ", the loss function " + fault);
}

void check_result(const std::vector<View>& result, size_t rows, size_t round) {
  if (result.size() != 2) {
    reject(round, "did not return two flat vectors of numbers, the gradients and the hessians");
  }
  const View gradients = result[0], hessians = result[1];
  if (gradients.size != rows || hessians.size != rows) {
    reject(round, "returned " + counted(gradients.size, "gradient", "gradients") + " and " +
                      counted(hessians.size, "hessian", "hessians") + " for " +
                      counted(rows, "row", "rows"));
  }
  for (size_t row = 0; row < rows; ++row) {
    const bool is_finite = std::isfinite(gradients[row]);
    if (is_finite && hessians[row] >= 0 && hessians[row] < kInfinity) continue;
    const double value = is_finite ? hessians[row] : gradients[row];
    reject(round, "returned " + (std::isnan(value) ? "NaN" : format_number(value)) + " as the " +
                      (is_finite ? "hessian" : "gradient") + " of " + row_name(row) +
                      "; both must be finite, and no hessian may be negative");
  }
}

// Calls the function at those scores of the rows, and then take(row, derivatives) for each.
template <class Take>
void evaluate(const ScoredRows& rows, const Numbers& scores, Worker& worker, Take take) {
  const ScoredRows& all = rows.table ? *rows.table : rows;
  Numbers merged;
  if (rows.table) {
    merged = all.scores;
    for (size_t row = 0; row < rows.count; ++row) merged[rows.positions[row]] = scores[row];
  }
  const View y{all.values, all.count}, raw{(rows.table ? merged : scores).data(), all.count};
  worker.in_host([&](const UserFunctions& user) {
    user.loss(y, raw, [&](const std::vector<View>& result) {
      check_result(result, all.count, rows.traced_rounds + 1);
      const double *gradients = result[0].data, *hessians = result[1].data;
      for (size_t row = 0; row < rows.count; ++row) {
        const size_t at = rows.table ? rows.positions[row] : row;
        take(row, GradientPair{gradients[at], hessians[at]});
      }
    });
  });
}

// The mean derivatives of the loss where every row has one score.
struct Probe {
  Probe(double constant, const ScoredRows& rows, const Weights& weights, Worker& worker)
      : score(constant) {
    Numbers scores(rows.count, score), gradients(rows.count), hessians(rows.count);
    for (size_t row = 0; row < rows.offsets.size(); ++row) scores[row] += rows.offsets[row];
    evaluate(rows, scores, worker, [&](size_t row, GradientPair pair) {
      gradients[row] = pair.gradient, hessians[row] = pair.hessian;
    });
    gradient = exact_mean(gradients.data(), rows, weights);
    hessian = exact_mean(hessians.data(), rows, weights);
    for (double& each : gradients) each = std::fabs(each);
    is_flat = std::fabs(gradient) <= 1e-6 * exact_mean(gradients.data(), rows, weights);
  }

  double newton_point() const { return score - gradient / hessian; }

  // Whether the loss is one parabola from here to there.
  bool is_quadratic_to(const Probe& other) const {
    const double expected = hessian * (other.score - score);
    return hessian > 0 && other.hessian == hessian &&
           std::fabs(other.gradient - gradient - expected) <=
               1e-3 * std::fabs(expected) + 1e-12 * std::fabs(gradient);
  }

  double score, gradient, hessian;
  bool is_flat;  // whether the rows' gradients cancel
};

// Finds where the mean gradient is zero. A plain Newton step from 0 would overflow a loss such as
// Poisson's, so the steps start at 1 and double until they pass the root, which is then bracketed.
double best_constant(const ScoredRows& rows, const Weights& weights, Worker& worker) {
  constexpr size_t kMostProbes = 80;
  const Probe origin(0, rows, weights, worker);
  Probe now = origin;
  double low = -kInfinity, high = kInfinity, reach = 1;
  bool trusts_newton = true;
  for (size_t probes = 1; probes < kMostProbes && !now.is_flat; ++probes, reach *= 2) {
    (now.gradient < 0 ? low : high) = now.score;
    double next = now.newton_point();
    if (probes == 2 && origin.is_quadratic_to(now)) {
      next = origin.newton_point();
    } else if (high - low == kInfinity) {
      if (!trusts_newton || std::fabs(next - now.score) > reach)
        next = now.score - std::copysign(reach, now.gradient);
    } else if (high - low < 1e-6 * std::max(std::fabs(low), std::fabs(high))) {
      break;
    } else if (!trusts_newton || !(next > low && next < high)) {
      next = midpoint(low, high);
    }
    if (next == now.score) break;
    const double before = std::fabs(now.gradient);
    now = Probe(next, rows, weights, worker);
    trusts_newton = std::fabs(now.gradient) < before / 2;
  }
  // A loss that falls for ever has no best constant.
  return reach > 0x1p70 && high - low == kInfinity ? 0 : now.score;
}

class UserObjective : public Objective {
 public:
  explicit UserObjective(const Target& target) : Objective(target, Link::identity, 1, {}) {}

  Numbers initial_scores(const ScoredRows& rows, const Weights& weights,
                         Worker& worker) const override {
    return {best_constant(rows, weights, worker)};
  }

  void observe(ScoredRows& rows, Worker& worker) const override {
    std::vector<TracedRow>& trace = rows.trace;
    const double* scores = rows.scores.data();
    const auto is_known = [](const TracedRow& row, double score) { return row.score == score; };
    if (trace.empty()) {
      start_trace(rows, worker);
    } else if (!rows.table || !std::equal(trace.begin(), trace.end(), scores, is_known)) {
      evaluate(rows, rows.scores, worker, [&](size_t row, GradientPair pair) {
        TracedRow& own = trace[row];
        const double mean = (own.derivatives.gradient + pair.gradient) / 2;
        own = {scores[row], pair, own.loss + mean * (scores[row] - own.score)};
      });
    }
    ++rows.traced_rounds;
  }

  void gradients(const ScoredRows& rows, size_t, RowRange range, GradientPair* out) const override {
    for (size_t row = range.begin; row < range.end; ++row) *out++ = rows.trace[row].derivatives;
  }

  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange range) const override {
    return sum_weighted(weights, range, [&](size_t row) { return rows.trace[row].loss; });
  }

  double typical_hessian(const ScoredRows& rows, const Weights& weights) const override {
    const double mean = mean_hessian(rows, weights);
    if (mean > 0) return mean;
    reject(1, "returned a hessian of 0 for every row; for a loss without curvature, return 1");
  }

  double penalty_unit(const ScoredRows& rows, const Weights& weights) const override {
    return mean_hessian(rows, weights);
  }

 private:
  // Gradients fix a loss only up to a constant. A row starts at the height of a parabola that has
  // its gradient, the mean hessian and a least value of 0.
  static void start_trace(ScoredRows& rows, Worker& worker) {
    rows.trace.resize(rows.count);
    double hessians = 0;
    evaluate(rows, rows.scores, worker, [&](size_t row, GradientPair pair) {
      rows.trace[row] = {rows.scores[row], pair, 0}, hessians += pair.hessian;
    });
    const double scale = hessians > 0 ? static_cast<double>(rows.count) / hessians / 2 : 0;
    for (TracedRow& row : rows.trace)
      row.loss = row.derivatives.gradient * row.derivatives.gradient * scale;
  }
};

}  // namespace

std::unique_ptr<Objective> make_user_objective(Parameters&, const Target& target) {
  return std::make_unique<UserObjective>(target);
}

}  // namespace vectorforge
