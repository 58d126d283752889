#include "direction.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostRows = 5000, kSweeps = 60;
constexpr double kPenalty = 5;  // in rows
// A source stays if leaving it out would raise the squared error by this many residual variances.
constexpr double kLeastEvidence = 8;

// Gauss-Seidel sweeps over the slopes that are `free`.
void solve(const Numbers& gram, const Numbers& sums, const std::vector<u8>& is_free,
           Numbers& slopes) {
  const size_t width = sums.size();
  for (size_t sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t j = 0; j < width; ++j) {
      slopes[j] = 0;
      double rest = sums[j];
      for (size_t k = 0; is_free[j] && k < width; ++k) rest -= gram[j * width + k] * slopes[k];
      if (is_free[j]) slopes[j] = rest / (gram[j * width + j] + kPenalty);
    }
  }
}

}  // namespace

DirectionFitter::DirectionFitter(const Proposal& proposal, const Study& study)
    : outline_(proposal.feature),
      weights_(study.weights),
      residuals_(study.residuals[proposal.output]),
      cells_(study.rows() * outline_.sources.size()) {
  const size_t width = outline_.sources.size(), step = divide_up(study.rows(), 1000);
  for (size_t j = 0; j < width; ++j) {
    const Numbers values = read_all(study.table.columns[outline_.sources[j]], study.rows());
    Numbers sorted;
    for (size_t row = 0; row < values.size(); row += step) {
      if (std::fabs(values[row]) < 1e150) sorted.push_back(values[row] + 0.0);
    }
    if (sorted.empty()) sorted = {0};
    std::sort(sorted.begin(), sorted.end());
    const size_t tail = sorted.size() / 100;
    const double count = static_cast<double>(sorted.size());
    Axis axis{sorted[tail], sorted[sorted.size() - 1 - tail], 0, 0};
    for (double& value : sorted)
      value = std::clamp(value, axis.low, axis.high), axis.centre += value / count;
    for (const double value : sorted)
      axis.spread += (value - axis.centre) * (value - axis.centre) / count;
    axis.spread = axis.low < axis.high && axis.spread > 1e-300 ? std::sqrt(axis.spread) : kInfinity;
    for (size_t row = 0; row < values.size(); ++row) {
      if (!std::isnan(values[row]))
        cells_[row * width + j] =
            (std::clamp(values[row], axis.low, axis.high) - axis.centre) / axis.spread;
    }
    axes_.push_back(axis);
  }
}

void DirectionFitter::fit(const std::vector<u32>& rows) {
  const size_t width = axes_.size();
  Numbers gram(width * width), sums(width);
  double error = 0, total = 0;
  for (size_t i = 0; i < rows.size(); i += divide_up(rows.size(), kMostRows)) {
    const double *own = &cells_[rows[i] * width], weight = weights_[rows[i]],
                 y = residuals_[rows[i]];
    error += weight * y * y, total += weight;
    for (size_t j = 0; j < width; ++j) {
      const double weighted = weight * own[j];
      sums[j] += weighted * y;
      for (size_t k = 0; k <= j; ++k) gram[j * width + k] += weighted * own[k];
    }
  }
  for (size_t j = 0; j < width; ++j) {
    for (size_t k = 0; k < j; ++k) gram[k * width + j] = gram[j * width + k];
  }
  std::vector<u8> is_free(width, 1);
  slopes_.assign(width, 0);
  solve(gram, sums, is_free, slopes_);
  for (size_t j = 0; j < width; ++j) error -= slopes_[j] * sums[j];
  for (size_t j = 0; j < width; ++j)
    is_free[j] = slopes_[j] * slopes_[j] * gram[j * width + j] > kLeastEvidence * error / total;
  solve(gram, sums, is_free, slopes_);
}

double DirectionFitter::at(size_t row) const {
  double sum = 0;
  for (size_t j = 0; j < slopes_.size(); ++j) sum += cells_[row * slopes_.size() + j] * slopes_[j];
  return sum;
}

DerivedFeature DirectionFitter::feature() const {
  DerivedFeature fitted{FeatureKind::direction, {}};
  for (size_t j = 0; j < axes_.size(); ++j) {
    if (slopes_[j] == 0) continue;
    const auto& [low, high, centre, spread] = axes_[j];
    fitted.sources.push_back(outline_.sources[j]);
    fitted.numbers.insert(fitted.numbers.end(), {low, high, centre, slopes_[j] / spread});
  }
  return fitted;
}

}  // namespace vectorforge
