#include "logistic.hpp"

#include "../support/arithmetic.hpp"
#include "../support/kernels/kernels.hpp"

namespace vectorforge {

namespace {

// The share of each label that is spread over all classes, so that the optimum is always finite.
constexpr double kLabelSmoothing = 1e-10;

// Lower log probabilities are raised to this. That changes no sum, and it keeps subnormal numbers,
// which are slow, out of the host's products.
constexpr double kLowestScore = -200;

double dot(const double* a, const double* b, size_t size) {
  double sums[4] = {};
  size_t i = 0;
  for (; i + 4 <= size; i += 4) {
    for (size_t lane = 0; lane < 4; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < size; ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double dot(const Numbers& a, const Numbers& b) { return dot(a.data(), b.data(), a.size()); }

void add_multiple(Numbers& sum, double factor, const double* values) {
  for (size_t i = 0; i < sum.size(); ++i) sum[i] += factor * values[i];
}

double largest_magnitude(const Numbers& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::fabs(value));
  return largest;
}

// The loss and its gradient at some coefficients.
struct Point {
  Numbers coefficients;
  double loss = 0;
  Numbers gradient;
  Numbers probabilities;  // Of every row, for each class but the first.
};

// The mean log loss as a function of the coefficients. The first class's score is fixed at 0.
class LogLoss {
 public:
  LogLoss(const DesignMatrix& design, const Numbers& targets, size_t classes,
          const Runtime& runtime)
      : design_(design),
        targets_(targets),
        runtime_(runtime),
        rows_(targets.size()),
        classes_(classes),
        size_((classes - 1) * design.columns) {}

  Point evaluate(Numbers coefficients) {
    Point point{std::move(coefficients), 0, {}, {}};
    const size_t outputs = classes_ - 1;
    point.probabilities = call(design_.times, point.coefficients, outputs, outputs * rows_);
    residuals_.resize(outputs * rows_);
    for (size_t first = 0; first < rows_; first += kBlockRows) {
      point.loss += softmax_block(first, std::min(kBlockRows, rows_ - first), point.probabilities);
    }
    point.loss /= static_cast<double>(rows_);
    point.gradient = call(design_.transposed_times, residuals_, outputs, size_);
    for (double& value : point.gradient) value /= static_cast<double>(rows_);
    return point;
  }

  // The eigenvalues of the Hessian, followed by its eigenvectors.
  Numbers decompose_hessian(const Point& point) const {
    return call(design_.eigen, hessian(point), size_, size_ + size_ * size_);
  }

 private:
  static constexpr size_t kBlockRows = 256;

  Numbers call(const HostOperation& operation, const Numbers& vectors, size_t count,
               size_t expected_size) const {
    if (runtime_.poll) runtime_.poll();
    Numbers result = operation(vectors, count);
    if (result.size() != expected_size) {
      throw std::logic_error("a matrix operation returned a result of the wrong size");
    }
    return result;
  }

  // Replaces the scores of `count` rows with probabilities, fills in their residuals, and returns
  // the sum of their losses.
  double softmax_block(size_t first, size_t count, Numbers& scores) {
    double first_class[kBlockRows] = {}, highest[kBlockRows] = {}, totals[kBlockRows] = {},
           losses[kBlockRows] = {};
    const auto column = [&](size_t k) {
      return k == 0 ? first_class : scores.data() + (k - 1) * rows_ + first;
    };
    const double floor = kLabelSmoothing / static_cast<double>(classes_);
    const auto smoothed_label = [floor, targets = targets_.data() + first](size_t i, size_t k) {
      return floor + (1 - kLabelSmoothing) * (targets[i] == static_cast<double>(k));
    };
    for (size_t k = 1; k < classes_; ++k) {
      const double* values = column(k);
      for (size_t i = 0; i < count; ++i) highest[i] = std::max(highest[i], values[i]);
    }
    for (size_t k = 0; k < classes_; ++k) {
      double* values = column(k);
      for (size_t i = 0; i < count; ++i) {
        const double score = values[i] - highest[i];
        losses[i] -= smoothed_label(i, k) * score;
        values[i] = std::max(score, kLowestScore);
      }
      kernels_.exponentiate({values, count});
      for (size_t i = 0; i < count; ++i) totals[i] += values[i];
    }
    for (size_t k = 1; k < classes_; ++k) {
      double *values = column(k), *residuals = residuals_.data() + (k - 1) * rows_ + first;
      for (size_t i = 0; i < count; ++i) {
        values[i] /= totals[i];
        residuals[i] = values[i] - smoothed_label(i, k);
      }
    }
    // Each total lies between 1 and the number of classes, so 16 of them can share one logarithm.
    double loss = 0;
    for (size_t start = 0; start < count; start += 16) {
      double product = 1;
      for (size_t i = start; i < std::min(count, start + 16); ++i) {
        product *= totals[i];
        loss += losses[i];
      }
      loss += portable_log(product);
    }
    return loss;
  }

  // The block of classes a and b is X' D X / rows. The diagonal of D is p_a (1 - p_a) if a is b,
  // and otherwise -p_a p_b.
  Numbers hessian(const Point& point) const {
    const size_t width = design_.columns;
    Numbers result(size_ * size_), scales;
    for (size_t a = 0; a + 1 < classes_; ++a) {
      scales.resize((a + 1) * rows_);
      for (size_t b = 0; b <= a; ++b) {
        const double *p_a = &point.probabilities[a * rows_], *p_b = &point.probabilities[b * rows_];
        for (size_t i = 0; i < rows_; ++i) {
          scales[b * rows_ + i] = std::sqrt(p_a[i] * (a == b ? 1 - p_b[i] : p_b[i]));
        }
      }
      const Numbers grams = call(design_.scaled_grams, scales, a + 1, (a + 1) * width * width);
      const double* cell = grams.data();
      for (size_t b = 0; b <= a; ++b) {
        const double factor = (a == b ? 1 : -1) / static_cast<double>(rows_);
        for (size_t i = a * width; i < (a + 1) * width; ++i) {
          for (size_t j = b * width; j < (b + 1) * width; ++j) {
            result[i * size_ + j] = result[j * size_ + i] = factor * *cell++;
          }
        }
      }
    }
    return result;
  }

  const DesignMatrix& design_;
  const Numbers& targets_;
  const Runtime& runtime_;
  const Kernels& kernels_ = choose_kernels();
  const size_t rows_, classes_, size_;
  Numbers residuals_;
};

// An estimate of the inverse Hessian: the last exact one, and the BFGS updates since. It is kept in
// factors and applied by the two-loop recursion, so the matrix itself is never formed.
class InverseHessian {
 public:
  // Starts with the exact inverse at coefficients of zero.
  InverseHessian(size_t classes, size_t columns) : classes_(classes), columns_(columns) {}

  // Starts again from the result of LogLoss::decompose_hessian.
  void reset(Numbers decomposition) {
    decomposition_ = std::move(decomposition);
    updates_.clear();
  }

  void update(Numbers step, Numbers gradient_change) {
    const double curvature = dot(step, gradient_change);
    if (curvature > 0) updates_.push_back({std::move(step), std::move(gradient_change), curvature});
  }

  // The Newton step: minus the inverse Hessian times the gradient.
  Numbers step_for(Numbers gradient) const {
    Numbers factors(updates_.size());
    for (size_t i = updates_.size(); i-- > 0;) {
      factors[i] = dot(updates_[i].step, gradient) / updates_[i].curvature;
      add_multiple(gradient, -factors[i], updates_[i].gradient_change.data());
    }
    Numbers step = decomposition_.empty() ? solve_at_zero(gradient) : solve_decomposed(gradient);
    for (size_t i = 0; i < updates_.size(); ++i) {
      const double correction = dot(updates_[i].gradient_change, step) / updates_[i].curvature;
      add_multiple(step, factors[i] - correction, updates_[i].step.data());
    }
    for (double& value : step) value = -value;
    return step;
  }

 private:
  struct Update {
    Numbers step, gradient_change;
    double curvature;
  };

  // At zero all classes are equally likely. Since the design is whitened, the inverse is then
  // classes * (identity + ones) among the coefficients of each column.
  Numbers solve_at_zero(Numbers vector) const {
    Numbers sums(columns_);
    for (size_t i = 0; i < vector.size(); ++i) sums[i % columns_] += vector[i];
    for (size_t i = 0; i < vector.size(); ++i) {
      vector[i] = static_cast<double>(classes_) * (vector[i] + sums[i % columns_]);
    }
    return vector;
  }

  // Eigenvalues that are lost in rounding are raised, which keeps the step finite and downhill.
  Numbers solve_decomposed(const Numbers& vector) const {
    const size_t size = vector.size();
    const double* values = decomposition_.data();
    const double least = 1e-15 * *std::max_element(values, values + size) + 1e-30;
    Numbers result(size);
    for (size_t i = 0; i < size; ++i) {
      const double* axis = values + (i + 1) * size;
      add_multiple(result, dot(axis, vector.data(), size) / std::max(values[i], least), axis);
    }
    return result;
  }

  size_t classes_, columns_;
  Numbers decomposition_;
  std::vector<Update> updates_;
};

// Halves `step` until the loss rises by no more than rounding, and returns where that leads.
Point line_search(LogLoss& loss, const Point& from, Numbers& step) {
  while (true) {
    Numbers coefficients = from.coefficients;
    add_multiple(coefficients, 1, step.data());
    Point trial = loss.evaluate(std::move(coefficients));
    if (!(trial.loss > from.loss * (1 + 1e-12) + 1e-15)) return trial;
    for (double& value : step) value /= 2;
  }
}

// Newton's method. The Hessian is costly, so BFGS updates stand in for it as long as each step cuts
// the squared Newton decrement to under a quarter. Returns whether `point` converged.
bool minimize(LogLoss& loss, InverseHessian inverse, Point& point, size_t max_steps) {
  double decrement = kInfinity;
  for (size_t steps = 0; steps < max_steps; ++steps) {
    if (largest_magnitude(point.gradient) < 1e-15) return true;
    Numbers step = inverse.step_for(point.gradient);
    const double estimate = -dot(step, point.gradient);
    if (!(estimate > 0 && estimate < decrement / 4)) {
      inverse.reset(loss.decompose_hessian(point));
      step = inverse.step_for(point.gradient);
    }
    decrement = -dot(step, point.gradient);
    if (decrement < 1e-18 &&
        largest_magnitude(step) < 1e-8 * (1 + largest_magnitude(point.coefficients))) {
      add_multiple(point.coefficients, 1, step.data());
      return true;
    }
    Point next = line_search(loss, point, step);
    Numbers gradient_change = next.gradient;
    add_multiple(gradient_change, -1, point.gradient.data());
    inverse.update(std::move(step), std::move(gradient_change));
    point = std::move(next);
  }
  return false;
}

}  // namespace

Record fit_logistic(const DesignMatrix& design, const Numbers& targets, size_t classes,
                    const Runtime& runtime, size_t max_steps) {
  Record result;
  Numbers& coefficients = result.numbers("coefficients");
  if (classes < 2) return result;
  LogLoss loss(design, targets, classes, runtime);
  Point point = loss.evaluate(Numbers((classes - 1) * design.columns));
  if (!minimize(loss, {classes, design.columns}, point, max_steps)) {
    result.texts("warning") = {"the fit did not converge in " + std::to_string(max_steps) +
                               " steps"};
  }
  coefficients = std::move(point.coefficients);
  return result;
}

}  // namespace vectorforge
