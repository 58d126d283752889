#include "fallbacks.hpp"

#include "../tree/traversal.hpp"

namespace vectorforge {

static constexpr size_t kCellsInBatch = size_t{1} << 21;

std::vector<u32> features_read(const Ensemble& ensemble, size_t features) {
  std::vector<u32> used = used_features({ensemble.trees.data(), ensemble.trees.size()}, features);
  for (const auto& [column, other] : ensemble.fallbacks) {
    const std::vector<u32> more = features_read(*other, features);
    used.insert(used.end(), more.begin(), more.end()), used.push_back(column);
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
  }
  return used;
}

bool needs_known_labels(const Model& model, size_t column) {
  const std::vector<Fallback>& fallbacks = model.ensemble.fallbacks;
  const auto is_for_it = [&](const Fallback& fallback) { return fallback.column == column; };
  return std::none_of(fallbacks.begin(), fallbacks.end(), is_for_it) && model.splits_on(column);
}

bool takes_missing(const Ensemble& ensemble, const Fallback& fallback) {
  for (const FlatTree& tree : ensemble.trees) {
    for (const FlatNode& node : tree.nodes) {
      if (node.has(FlatNode::saw_missing) && node.feature() == fallback.column) return false;
    }
  }
  return true;
}

void apply_fallbacks(const Ensemble& ensemble, const GridReader& reader, size_t rows,
                     size_t features, const std::vector<u32>& used, size_t width, Matrix out,
                     const std::function<void(const FallbackRows&, Matrix)>& answer) {
  if (ensemble.fallbacks.empty()) return;
  const size_t most = std::max<size_t>(1, kCellsInBatch / (features + width));
  std::vector<u8> is_taken(rows);
  for (const Fallback& fallback : ensemble.fallbacks) {
    std::optional<bool> is_missing_new;
    const auto is_new = [&](double label) {
      if (!std::isnan(label)) return label == kUnseenLevel;
      if (!is_missing_new) is_missing_new = takes_missing(ensemble, fallback);
      return *is_missing_new;
    };
    for (size_t next = 0; next < rows;) {
      std::vector<u32> batch;
      for (; next < rows && batch.size() < most; ++next) {
        if (is_new(reader.cell(next, fallback.column)) && !std::exchange(is_taken[next], 1))
          batch.push_back(static_cast<u32>(next));
      }
      if (batch.empty()) continue;
      Numbers cells(batch.size() * features), results(batch.size() * width);
      for (size_t i = 0; i < batch.size(); ++i) {
        for (const u32 j : used) cells[i * features + j] = reader.cell(batch[i], j);
        for (size_t k = 0; k < width; ++k) results[i * width + k] = out(batch[i], k);
      }
      const Grid grid{reinterpret_cast<const char*>(cells.data()),
                      static_cast<std::ptrdiff_t>(8 * features), 8};
      answer({fallback, grid, batch}, {results.data(), width, 1});
      for (size_t i = 0; i < batch.size(); ++i) {
        for (size_t k = 0; k < width; ++k) out(batch[i], k) = results[i * width + k];
      }
    }
  }
}

}  // namespace vectorforge
