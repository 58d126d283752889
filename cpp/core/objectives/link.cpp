#include "link.hpp"

namespace vectorforge {

namespace {

void softmax(double* scores, size_t rows, size_t classes, size_t step, const Kernels& kernels) {
  std::vector<double> highest(scores, scores + rows), totals(rows);
  for (size_t k = 1; k < classes; ++k) {
    for (size_t i = 0; i < rows; ++i) highest[i] = std::max(highest[i], scores[k * step + i]);
  }
  for (size_t k = 0; k < classes; ++k) {
    double* column = scores + k * step;
    for (size_t i = 0; i < rows; ++i) column[i] -= highest[i];
    kernels.exponentiate({column, rows});
    for (size_t i = 0; i < rows; ++i) totals[i] += column[i];
  }
  for (size_t k = 0; k < classes; ++k) {
    for (size_t i = 0; i < rows; ++i) scores[k * step + i] /= totals[i];
  }
}

}  // namespace

void apply_link(Link link, double* scores, size_t rows, size_t outputs, size_t step,
                const Kernels& kernels) {
  if (link == Link::identity) return;
  if (link == Link::softmax) return softmax(scores, rows, outputs, step, kernels);
  for (size_t k = 0; k < outputs; ++k) kernels.exponentiate({scores + k * step, rows});
  if (link == Link::log) return;
  for (double& odds : Span<double>{scores, rows}) odds /= 1 + odds;
}

}  // namespace vectorforge
