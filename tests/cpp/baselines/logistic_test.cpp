#include "core/baselines/logistic.hpp"

#include <doctest/doctest.h>

using namespace vectorforge;
using doctest::Approx;

namespace {

// Diagonalizes a symmetric matrix by Jacobi rotations.
Numbers jacobi_eigen(Numbers matrix, size_t size) {
  Numbers vectors(size * size);
  for (size_t i = 0; i < size; ++i) vectors[i * size + i] = 1;
  for (int sweep = 0; sweep < 30; ++sweep) {
    for (size_t p = 0; p < size; ++p) {
      for (size_t q = p + 1; q < size; ++q) {
        const double angle =
            std::atan2(2 * matrix[p * size + q], matrix[p * size + p] - matrix[q * size + q]) / 2;
        const auto rotate = [c = std::cos(angle), s = std::sin(angle)](double& a, double& b) {
          const double first = c * a + s * b;
          b = c * b - s * a, a = first;
        };
        for (size_t k = 0; k < size; ++k) rotate(matrix[p * size + k], matrix[q * size + k]);
        for (size_t k = 0; k < size; ++k) rotate(matrix[k * size + p], matrix[k * size + q]);
        for (size_t k = 0; k < size; ++k) rotate(vectors[p * size + k], vectors[q * size + k]);
      }
    }
  }
  Numbers result;
  for (size_t i = 0; i < size; ++i) result.push_back(matrix[i * size + i]);
  result.insert(result.end(), vectors.begin(), vectors.end());
  return result;
}

// An intercept, and a column that is -1 in the first half of the rows and 1 in the second. The
// model is then saturated: it predicts each half's own shares of the classes.
DesignMatrix two_halves(size_t rows) {
  const auto x = [rows](size_t row, size_t column) { return column && row < rows / 2 ? -1. : 1.; };
  DesignMatrix design;
  design.columns = 2;
  design.times = [=](const Numbers& v, size_t count) {
    Numbers out(count * rows);
    for (size_t i = 0; i < out.size(); ++i) {
      out[i] = v[i / rows * 2] + v[i / rows * 2 + 1] * x(i % rows, 1);
    }
    return out;
  };
  design.transposed_times = [=](const Numbers& v, size_t count) {
    Numbers out(count * 2);
    for (size_t i = 0; i < v.size(); ++i) {
      for (size_t j = 0; j < 2; ++j) out[i / rows * 2 + j] += v[i] * x(i % rows, j);
    }
    return out;
  };
  design.scaled_grams = [=](const Numbers& v, size_t count) {
    Numbers out(count * 4);
    for (size_t i = 0; i < v.size(); ++i) {
      for (size_t j = 0; j < 4; ++j) {
        out[i / rows * 4 + j] += v[i] * v[i] * x(i % rows, j / 2) * x(i % rows, j % 2);
      }
    }
    return out;
  };
  design.eigen = jacobi_eigen;
  return design;
}

// counts[half][k] rows of each class k in each half.
Numbers targets_with(const std::vector<std::vector<size_t>>& counts) {
  Numbers targets;
  for (const auto& half : counts) {
    for (size_t k = 0; k < half.size(); ++k) {
      targets.insert(targets.end(), half[k], static_cast<double>(k));
    }
  }
  return targets;
}

}  // namespace

TEST_CASE("fit_logistic finds the log odds of a saturated model") {
  Record fit = fit_logistic(two_halves(600), targets_with({{280, 15, 5}, {3, 27, 270}}), 3, {});
  const Numbers& b = fit.numbers("coefficients");
  REQUIRE(b.size() == 4);
  CHECK(b[0] - b[1] == Approx(std::log(15. / 280)).epsilon(1e-8));
  CHECK(b[0] + b[1] == Approx(std::log(27. / 3)).epsilon(1e-8));
  CHECK(b[2] - b[3] == Approx(std::log(5. / 280)).epsilon(1e-8));
  CHECK(b[2] + b[3] == Approx(std::log(270. / 3)).epsilon(1e-8));
  CHECK(fit.texts("warning").empty());
}

TEST_CASE("separable classes stop at the log odds of the smoothed labels") {
  Record fit = fit_logistic(two_halves(8), targets_with({{4, 0}, {0, 4}}), 2, {});
  CHECK(fit.numbers("coefficients").at(1) == Approx(std::log(2e10)).epsilon(1e-5));
  CHECK(fit.texts("warning").empty());
}

TEST_CASE("one class needs no coefficients") {
  CHECK(fit_logistic(two_halves(2), {0, 0}, 1, {}).numbers("coefficients").empty());
}

TEST_CASE("a fit that runs out of steps returns a warning with its coefficients") {
  Record fit = fit_logistic(two_halves(8), targets_with({{4, 0}, {0, 4}}), 2, {}, 3);
  CHECK(fit.texts("warning") == Texts{"the fit did not converge in 3 steps"});
  CHECK(fit.numbers("coefficients").at(1) > 0);
}

TEST_CASE("the host can cancel a fit between two matrix operations") {
  Runtime runtime;
  runtime.poll = [polls = 0]() mutable {
    if (++polls == 5) throw std::runtime_error("cancelled");
  };
  CHECK_THROWS_WITH(fit_logistic(two_halves(8), targets_with({{4, 0}, {0, 4}}), 2, runtime),
                    "cancelled");
}
