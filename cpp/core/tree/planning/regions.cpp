#include "regions.hpp"

#include "../../support/radix_sort.hpp"

namespace vectorforge {

// The cut at which a region of numbers is halved. A fully decided one has low == high.
static u32 middle_of(const Region& region) { return (region.low + region.high) / 2; }

Regions::Regions(const SortedRows& rows) : rows_(rows) {
  size_t count = 0;
  for (const SortedRows::Column& column : rows.columns())
    first_groups_.push_back(count), count += column.values;
  groups_.resize(count + 1);
  for (size_t j = 0; j < rows.columns().size(); ++j) {
    const u64* items = rows.items(j);
    Group *const first = groups_.data() + first_groups_[j], *group = first;
    for (u32 i = 0, begin = 0; i < rows.size(); ++i) {
      const bool is_last = key_of(items[i]) != key_of(items[i + 1]);
      *group = {begin, i + 1}, group += is_last, begin = is_last ? i + 1 : begin;
    }
    if (!rows.columns()[j].is_categorical) continue;
    // Deciding the heaviest categories first raises the bounds soonest.
    std::vector<std::pair<double, Group>> weighed;
    for (const Group* each = first; each < group; ++each) {
      double& weight = weighed.emplace_back(0, *each).first;
      for (u32 i = each->begin; i < each->end; ++i) weight += rows.weight(index_of(items[i]));
    }
    std::stable_sort(weighed.begin(), weighed.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    for (size_t g = 0; g < weighed.size(); ++g) first[g] = weighed[g].second;
  }
}

u32 Regions::missing_rows(size_t column) const {
  return key_of(*rows_.items(column)) == 0 ? groups(column)->end : 0;
}

std::vector<Region> Regions::roots() const {
  std::vector<Region> regions;
  for (u32 j = 0; j < rows_.columns().size(); ++j) {
    const u32 count = static_cast<u32>(rows_.columns()[j].values);
    if (rows_.columns()[j].is_categorical || !missing_rows(j)) {
      regions.push_back({j, 0, count, 0, true});
      continue;
    }
    // With the missing values on the right, the last cut separates them from all the others.
    if (count > 2) regions.push_back({j, 1, count, 0, true});
    regions.push_back({j, 1, count + 1, 0, false});
  }
  return regions;
}

void Regions::flip(size_t column, u32 begin, u32 end, u32 bits, std::vector<u32>& members) const {
  const u64* items = rows_.items(column);
  u32* marks = members.data();
  for (u32 i = begin; i < end; ++i) marks[index_of(items[i])] ^= bits;
}

// All rows start on the larger side of each cut, so that only the smaller side is visited.
void Regions::mark_cuts(Span<const Region> regions, std::vector<u32>& members) const {
  const u32 count = static_cast<u32>(rows_.size());
  const auto end_of_left = [&](const Region& region) {
    return groups(region.column)[middle_of(region) - 1].end;
  };
  u32 start = 0;
  for (size_t k = 0; k < regions.size; ++k) {
    if (!is_categorical(regions[k]))
      start |= (2 * end_of_left(regions[k]) > count ? 1u : 2u) << 2 * k;
  }
  members.assign(count, start);
  for (size_t k = 0; k < regions.size; ++k) {
    const Region& region = regions[k];
    if (is_categorical(region)) continue;
    const u32 both = 3u << 2 * k, end = end_of_left(region);
    2 * end > count ? flip(region.column, end, count, both, members)
                    : flip(region.column, 0, end, both, members);
    if (!region.missing_left) flip(region.column, 0, missing_rows(region.column), both, members);
  }
}

// Marks the decided categories with their sides, and the next one with both.
void Regions::mark_categories(const Region& region, size_t k, std::vector<u32>& members) const {
  for (u32 g = 0; g < std::min(region.low + 1, region.high); ++g) {
    const u32 sides = g == region.low ? 3 : region.left_groups >> g & 1 ? 1 : 2;
    const Group group = groups(region.column)[g];
    flip(region.column, group.begin, group.end, sides << 2 * k, members);
  }
}

void Regions::mark_halves(Span<const Region> regions, std::vector<u32>& members) const {
  mark_cuts(regions, members);
  for (size_t k = 0; k < regions.size; ++k) {
    if (is_categorical(regions[k])) mark_categories(regions[k], k, members);
  }
}

void Regions::mark_sides(Span<const Whole> splits, std::vector<u32>& members) const {
  std::vector<Region> regions;
  for (const Whole& split : splits) regions.push_back(split.region);
  mark_halves({regions.data(), regions.size()}, members);
}

void Regions::halve(const Region& region, double left_loss, double right_loss,
                    std::vector<Region>& open, std::vector<Whole>& whole) const {
  const Group* own = groups(region.column);
  const auto add_whole = [&](const Region& split, size_t left_rows) {
    if (left_rows < rows_.size())
      whole.push_back({split, std::min(left_rows, rows_.size() - left_rows)});
  };
  Region more_left = region, more_right = region;
  more_left.left_loss = left_loss, more_right.right_loss = right_loss;
  if (!is_categorical(region)) {
    const u32 middle = more_left.low = more_right.high = middle_of(region);
    for (const Region& half : {more_right, more_left}) {
      if (half.high - half.low > 1) open.push_back(half);
    }
    return add_whole({region.column, middle, middle, 0, region.missing_left, left_loss, right_loss},
                     own[middle - 1].end - (region.missing_left ? 0 : missing_rows(region.column)));
  }
  more_left.left_groups |= 1u << region.low, more_left.low = more_right.low = region.low + 1;
  for (const Region& half : {more_left, more_right}) {
    // A split's mirror image is the same split, so the first category always goes left.
    if (!(half.left_groups & 1)) continue;
    if (half.low < half.high) {
      open.push_back(half);
      continue;
    }
    size_t left_rows = 0;
    for (u32 g = 0; g < half.high; ++g)
      left_rows += half.left_groups >> g & 1 ? own[g].end - own[g].begin : 0;
    add_whole(half, left_rows);
  }
}

PlannedSplit Regions::planned(const Region& whole) const {
  const auto rank_of = [&](u32 g) {
    return key_of(rows_.items(whole.column)[groups(whole.column)[g].begin]);
  };
  PlannedSplit split{rows_.columns()[whole.column].feature, {}};
  if (!is_categorical(whole))
    return split.cut = {rank_of(whole.low - 1), whole.missing_left}, split;
  for (u32 g = 0; g < whole.high; ++g)
    (whole.left_groups >> g & 1 ? split.left : split.right).push_back(rank_of(g));
  return split;
}

}  // namespace vectorforge
