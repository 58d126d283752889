#include "shap_columns.hpp"

namespace vectorforge {

static_assert(kShapRows == 64, "a word has a bit for each row of a NumberCells");

ShapColumns::ShapColumns(const GridReader& reader, size_t first, size_t count,
                         const std::vector<u32>& used, Worker& worker)
    : rows_(count), words_(divide_up(count, 64)), places_(used.empty() ? 0 : used.back() + 1) {
  for (u32 place = 0; place < used.size(); ++place) places_[used[place]] = place;
  cells_.reserve(used.size() * words_);
  GridCopy copy;
  for (size_t w = 0; w < words_; ++w) {
    const size_t height = std::min<size_t>(64, count - 64 * w);
    const Grid grid = reader.read(first + 64 * w, height, copy);
    for (size_t place = 0; place < used.size(); ++place) {
      NumberCells& own = cells_[place * words_ + w] = {};
      for (size_t r = 0; r < height; ++r)
        own.missing |= u64{std::isnan(own.values[r] = grid.at(grid.row(r), used[place]))} << r;
    }
    worker.tick(64 * used.size());
  }
}

void ShapColumns::find_right(const FlatTree& tree, const FlatNode& node, u64* set) const {
  const NumberCells* column = &cells_[places_[node.feature()] * words_];
  if (node.is_by_level()) {
    select(set, [&](size_t r) { return tree.goes_right(node, column[r / 64].values[r % 64]); });
  } else {
    constexpr size_t kTests = 32;
    NumberTest tests[kTests];
    const size_t count = std::min(kTests, words_);
    for (u32 k = 0; k < count; ++k)
      tests[k] = {node.value, k, k % 32, node.has(FlatNode::missing_right)};
    for (size_t w = 0; w < words_; w += kTests)
      kernels_.divide({tests, std::min(kTests, words_ - w)}, column + w, set + w);
  }
  for (size_t w = 0; node.has(FlatNode::has_surrogates) && w < words_; ++w) {
    const size_t height = std::min<size_t>(64, rows_ - 64 * w);
    const u64 unsure = node.has(FlatNode::by_subset) ? ~u64{0} >> (64 - height) : column[w].missing;
    for_each_bit(&unsure, 1, [&](size_t bit) {
      const auto own = [&](u32 feature) { return cell(64 * w + bit, feature); };
      set[w] = (set[w] & ~(u64{1} << bit)) | u64{tree.row_goes_right(node, own)} << bit;
    });
  }
}

}  // namespace vectorforge
