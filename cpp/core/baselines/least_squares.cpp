#include "least_squares.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// A Gram matrix is used down to this ratio of eigenvalues, where it still gives 11 digits.
constexpr double kGramLimit = 1e-5;
// A direction with a smaller share of the largest singular value is taken for rounding.
constexpr double kRankLimit = 1e-8;
// A column's penalty row is cut to this, where its slope is already 0.
constexpr double kPenaltyLimit = 1e300;

// Ridge with no more rows than columns shrinks each singular direction. Columns are in units of the
// widest one, whose penalty row is `root`, so that no singular value overflows.
Numbers solve_wide(const FindOperation& host, Numbers shares, double root) {
  const double widest = *std::max_element(shares.begin(), shares.end());
  for (double& share : shares) share /= widest;
  const Numbers parts = host("decompose")(shares, 1);
  Numbers shrunk(parts.size() / 2);
  for (size_t k = 0; k < shrunk.size() && parts[k] > 1e-15 * parts[0]; ++k) {
    const double length = std::hypot(parts[k], root);
    shrunk[k] = parts[shrunk.size() + k] * (parts[k] / length) / length;
  }
  Numbers slopes = host("combine")(shrunk, 1);
  for (size_t j = 0; j < shares.size(); ++j) slopes[j] *= shares[j];
  return slopes;
}

// Solves the normal equations for columns of unit length. It is empty if that would lose precision.
Numbers solve_by_gram(const FindOperation& host, const Numbers& extra, const Numbers& length) {
  const size_t width = extra.size();
  Numbers gram = host("normal_equations")({}, 1), right(width), slopes(width);
  for (size_t i = 0; i < width; ++i) {
    for (size_t j = 0; j < width; ++j)
      gram[i * width + j] = gram[i * width + j] / length[j] / length[i];
    gram[i * width + i] += (extra[i] / length[i]) * (extra[i] / length[i]);
    right[i] = gram[width * width + i] / length[i];
  }
  gram.resize(width * width);
  const Numbers parts = host("eigen")(gram, width);
  const auto [least, most] = std::minmax_element(parts.data(), parts.data() + width);
  if (!(*least > kGramLimit * *most)) return {};
  for (size_t k = 0; k < width; ++k) {
    const double* axis = &parts[(k + 1) * width];
    const double step = std::inner_product(right.begin(), right.end(), axis, 0.0) / parts[k];
    for (size_t j = 0; j < width; ++j) slopes[j] += step * axis[j];
  }
  return slopes;
}

// Solves ridge for columns of unit length, as least squares on S V' with the penalty rows below it.
// The part of y that no column explains goes first, or rounding errors would fit it.
Numbers solve_stacked(const FindOperation& host, const Numbers& extra, const Numbers& length) {
  const Numbers parts = host("decompose")({}, 1);
  const size_t width = extra.size(), height = 2 * width;
  Numbers singular(width * width), stacked((width + 1) * height);
  for (size_t k = 0; k < width && parts[k] > kRankLimit * parts[0]; ++k)
    singular[k * width + k] = parts[k], stacked[width * height + k] = parts[width + k];
  const Numbers axes = host("combine")(singular, width);
  for (size_t j = 0; j < width; ++j) {
    for (size_t k = 0; k < width; ++k) stacked[j * height + k] = axes[k * width + j] / length[j];
    stacked[j * height + width + j] = extra[j] / length[j];
  }
  host("replace")(stacked, width + 1);
  return host("solve")({kRankLimit}, 1);
}

}  // namespace

Numbers fit_least_squares(const FindOperation& host, size_t rows, const Numbers& sd,
                          double penalty) {
  // The penalty is an extra row under each column, which adds to the column's length.
  Numbers extra, length;
  for (const double each : sd) {
    extra.push_back(std::min(std::sqrt(penalty) / each, kPenaltyLimit));
    length.push_back(
        std::hypot(std::sqrt(std::max(static_cast<double>(rows) - 1, 1.0)), extra.back()));
  }
  const bool is_tall = sd.size() < rows;
  if (penalty > 0 && !is_tall)
    return solve_wide(host, sd, *std::min_element(extra.begin(), extra.end()));
  Numbers slopes = is_tall ? solve_by_gram(host, extra, length) : Numbers{};
  if (slopes.empty() && penalty == 0) return host("solve")({kRankLimit}, 1);
  if (slopes.empty()) slopes = solve_stacked(host, extra, length);
  for (size_t j = 0; j < slopes.size(); ++j) slopes[j] /= length[j];
  return slopes;
}

}  // namespace vectorforge
