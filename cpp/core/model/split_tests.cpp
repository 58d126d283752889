#include "split_tests.hpp"

#include "../support/random.hpp"

#include <numeric>
#include <unordered_map>

namespace vectorforge {

namespace {

constexpr size_t kMostSets = size_t{1} << 18, kMostWords = size_t{1} << 23;

// A group of thresholds starts with the sets of the rows that are missing, and that are at or below
// every threshold. It ends with the rows whose level has no place in an order.
constexpr size_t kFirstThreshold = 2, kOtherSets = 3;
constexpr size_t kFirstLevel = 2;

struct Test {
  const FlatTree* tree;
  const FlatNode* node;

  // The feature, and the flags that decide where some row goes.
  u32 code() const {
    return node->code &
           ~(FlatNode::saw_missing | (node->is_by_level() ? 0 : u32{FlatNode::right_is_heavier}));
  }
  Span<const u32> lighter_side() const {
    const Subset subset = tree->subset(*node);
    return node->has(FlatNode::right_is_heavier) ? subset.left : subset.right;
  }
  u64 hash() const {
    u64 sum = node->has(FlatNode::by_subset) ? 0 : bit_cast<u64>(node->value);
    if (node->has(FlatNode::by_subset)) {
      for (const u64 level : lighter_side()) sum = sum * 0x9e3779b97f4a7c15 + level + 1;
    }
    return Random(sum ^ code()).next();
  }
  bool operator==(const Test& other) const {
    if (code() != other.code()) return false;
    if (!node->has(FlatNode::by_subset)) return node->value == other.node->value;
    const Span<const u32> own = lighter_side(), theirs = other.lighter_side();
    return std::equal(own.begin(), own.end(), theirs.begin(), theirs.end());
  }
};

void describe_thresholds(SplitTests::Group& group, const std::vector<Test>& tests) {
  Numbers thresholds;
  for (const Test& test : tests)
    thresholds.push_back(test.node->value), group.flags.push_back(static_cast<u8>(test.code()));
  group.thresholds = Limits(thresholds), group.size = tests.size() + kOtherSets;
}

size_t count_entries(const std::vector<Test>& tests) {
  size_t levels = 0;
  for (const Test& test : tests) {
    if (const Span<const u32> side = test.lighter_side(); side.size)
      levels = std::max<size_t>(levels, side[side.size - 1] + size_t{1});
  }
  return kFirstLevel + levels;
}

void describe_subsets(SplitTests::Group& group, const std::vector<Test>& tests) {
  group.size = 64 * divide_up(tests.size(), 64);
  group.sides.resize(group.size / 64 * group.entries);
  for (size_t k = 0; k < tests.size(); ++k) {
    u64* words = &group.sides[k / 64 * group.entries];
    words[0] |= u64{tests[k].node->has(FlatNode::missing_right)} << k % 64;
    words[1] |= u64{tests[k].node->has(FlatNode::right_is_heavier)} << k % 64;
    for (const u32 level : tests[k].lighter_side()) words[kFirstLevel + level] |= u64{1} << k % 64;
  }
  for (size_t first = 0; first < group.sides.size(); first += group.entries) {
    for (size_t entry = kFirstLevel; entry < group.entries; ++entry)
      group.sides[first + entry] ^= group.sides[first + 1];
  }
}

// Each row joins the set of the highest threshold below it, and then those of all lower ones.
void apply_thresholds(const SplitTests::Group& group, const double* values, size_t count,
                      RowSet* sets) {
  u32 places[kSetRows];
  group.thresholds.locate(values, count, places);
  const u32 last = static_cast<u32>(group.size - 1);
  const bool is_ordered = group.flags[0] & FlatNode::by_order;
  for (size_t i = 0; is_ordered && i < count; ++i)
    places[i] = FlatTree::is_unseen(values[i]) ? last : places[i];
  std::fill_n(sets, group.size, RowSet{});
  for (size_t first = 0; first < count; first += 64) {
    const u8 bit = static_cast<u8>(1 << first / 64);
#pragma GCC unroll 4
    for (size_t i = 0, end = std::min<size_t>(64, count - first); i < end; ++i)
      reinterpret_cast<u8*>(sets + places[first + i])[i] |= bit;
  }

  // The rows that go right whatever the threshold is, by a node's two flags for them.
  static_assert(FlatNode::missing_right == 2 && FlatNode::right_is_heavier == 4);
  RowSet others[4] = {{}, sets[0], sets[last], sets[0]}, above{};
  for (size_t w = 0; w < kSetRows / 64; ++w) others[3].words[w] |= sets[last].words[w];
  for (size_t k = group.flags.size(); k-- > 0;) {
    RowSet own = sets[kFirstThreshold + k];
    const RowSet& more = others[group.flags[k] / 2 % 4];
#pragma GCC unroll 8
    for (size_t w = 0; w < kSetRows / 64; ++w)
      own.words[w] = (above.words[w] |= own.words[w]) | more.words[w];
    sets[kFirstThreshold + k] = own;
  }
}

void apply_subsets(const SplitTests::Group& group, const double* codes, size_t count,
                   const Kernels& kernels, RowSet* sets) {
  u32 entries[kSetRows] = {};
  const double levels = static_cast<double>(group.entries - kFirstLevel);
  for (size_t i = 0; i < count; ++i)
    entries[i] = codes[i] >= 0 && codes[i] < levels ? static_cast<u32>(codes[i] + kFirstLevel)
                                                    : !std::isnan(codes[i]);
  for (size_t first = 0; first < group.size; first += 64)
    kernels.look_up(&group.sides[first / 64 * group.entries], entries, sets + first);
}

}  // namespace

std::optional<SplitTests> SplitTests::collect(Span<const FlatTree> trees,
                                              std::vector<u32>& positions) {
  const auto hash = [](const Test& test) { return test.hash(); };
  std::unordered_map<Test, u32, decltype(hash)> numbers(1024, hash);
  std::vector<Test> all;  // the distinct tests, by their numbers
  for (const FlatTree& tree : trees) {
    for (const FlatNode& node : tree.nodes) {
      if (node.is_leaf()) continue;
      const auto [entry, is_new] =
          numbers.try_emplace({&tree, &node}, static_cast<u32>(all.size()));
      if (is_new) all.push_back(entry->first);
      positions.push_back(entry->second);
    }
    if (all.size() > kMostSets) return std::nullopt;
  }
  std::vector<std::tuple<u32, double, u32>> distinct;  // a feature, a threshold and a test's number
  for (u32 i = 0; i < all.size(); ++i)
    distinct.emplace_back(all[i].node->feature(), all[i].node->value, i);
  std::sort(distinct.begin(), distinct.end());

  SplitTests result;
  size_t words = 0;
  std::vector<u32> by_number(all.size());
  for (auto next = distinct.begin(); next != distinct.end();) {
    Group& group = result.groups_.emplace_back(Group{std::get<0>(*next), result.size_});
    const bool has_subsets = all[std::get<2>(*next)].node->has(FlatNode::by_subset);
    std::vector<Test> tests;
    for (; next != distinct.end() && std::get<0>(*next) == group.feature; ++next) {
      const u32 number = std::get<2>(*next);
      by_number[number] =
          static_cast<u32>(group.first + (has_subsets ? 0 : kFirstThreshold) + tests.size());
      tests.push_back(all[number]);
    }
    if (has_subsets) group.entries = count_entries(tests);
    if ((words += group.entries * divide_up(tests.size(), 64)) > kMostWords) return std::nullopt;
    has_subsets ? describe_subsets(group, tests) : describe_thresholds(group, tests);
    if ((result.size_ += group.size) > kMostSets) return std::nullopt;
  }
  for (u32& position : positions) position = by_number[position];
  return result;
}

void SplitTests::apply(const Group& group, const GridReader& reader, size_t first, size_t count,
                       const Kernels& kernels, RowSet* sets) const {
  double values[kSetRows];
  reader.read_column(group.feature, first, count, values);
  group.entries ? apply_subsets(group, values, count, kernels, sets + group.first)
                : apply_thresholds(group, values, count, sets + group.first);
}

}  // namespace vectorforge
