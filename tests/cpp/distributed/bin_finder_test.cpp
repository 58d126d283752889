#include "core/distributed/bin_finder.hpp"

#include "core/histogram/key_bins.hpp"
#include "fixtures.hpp"

#include <map>
#include <numeric>

namespace {

using Bins = std::vector<std::pair<double, double>>;

Bins bins_by_sorting(const Numbers& values, size_t max_bins) {
  std::map<double, size_t> counts;
  for (const double value : values) ++counts[value];
  BinFiller filler(max_bins, values.size());
  for (const auto& entry : counts) filler.announce(entry.second);
  Bins bins;
  size_t later = counts.size();
  for (const auto& [value, count] : counts) {
    if (filler.place(count, --later)) bins.emplace_back(value, value);
    bins.back().second = value;
  }
  return bins;
}

Bins bins_by_passes(const Numbers& values, size_t max_bins, size_t& passes) {
  const Runtime runtime;
  ThreadPool pool(runtime, 0);
  // The many other features, which have no values, leave this one the smallest sketches.
  std::vector<u32> features(300);
  std::iota(features.begin(), features.end(), 0u);
  BinFinder finder(features, max_bins);
  for (; !finder.questions().empty(); ++passes) {
    Sketches merged = finder.questions();
    for (size_t part = 0; part < 3; ++part) {
      Sketches own = finder.questions();
      const auto at = [&](size_t i) { return values.data() + values.size() * i * i / 9; };
      Numbers rows(at(part), at(part + 1));
      Sketcher().fill({own.data(), passes ? own.size() : 1}, {rows.data(), rows.size()},
                      pool.caller());
      for (size_t i = 0; i < own.size(); ++i) merged[i].merge(own[i]);
    }
    finder.answer(merged);
  }
  Bins bins;
  for (const ValueRange& bin : finder.bins()[0].ranges) bins.emplace_back(bin.low, bin.high);
  return bins;
}

// Also checks each row's bin.
Bins bins_by_keys(const Numbers& values, size_t max_bins) {
  const Runtime runtime;
  ThreadPool pool(runtime, 0);
  std::vector<u32> keys(values.size());
  SortKey({0.1, 0.5, 7}, 26).encode(values.data(), values.size(), keys.data());
  std::vector<u8> found(values.size());
  const BinEdges edges = bin_by_keys(number_column(values.data()), {keys.data(), keys.size()}, 26,
                                     {}, max_bins, found.data(), pool.caller());
  size_t misplaced = 0;
  for (size_t row = 0; row < values.size(); ++row)
    misplaced += values[row] < edges.lowest[found[row]] || values[row] > edges.highest[found[row]];
  CHECK(misplaced == 0);
  Bins bins;
  for (size_t bin = 1; bin < edges.lowest.size(); ++bin)
    bins.emplace_back(edges.lowest[bin], edges.highest[bin]);
  return bins;
}

}  // namespace

TEST_CASE("a few passes over partitions, or over sort keys, find the bins that sorting does") {
  Random random(1);
  const auto whole = [&](size_t bound) { return static_cast<double>(random.below(bound)); };
  const std::function<double()> shapes[] = {
      [&] { return random.fraction() - 0.3; },
      [&] { return whole(9000); },
      [&] { return whole(200); },
      [&] { return std::floor(1e3 / (random.fraction() + 1e-9)); },
      [&] {
        return std::ldexp(random.fraction() - 0.5, static_cast<int>(random.below(2000)) - 1000);
      },
      [&] { return 1 + whole(30000) * 0x1p-52 + (random.below(9) ? 0 : whole(5000)); },
      [&] { return random.below(3) ? random.fraction() : 0.1234567 * whole(8); },
      [&] { return random.below(3) ? 0.001 * std::sqrt(whole(400)) : random.fraction(); },
      [&] { return random.below(9)    ? 7.0
                   : random.below(50) ? random.fraction()
                                      : kInfinity; },
  };
  for (const auto& shape : shapes) {
    Numbers values(60000);
    std::generate(values.begin(), values.end(), shape);
    for (const size_t max_bins : {2, 40, 255}) {
      size_t passes = 0;
      const Bins sorted = bins_by_sorting(values, max_bins);
      CHECK(bins_by_passes(values, max_bins, passes) == sorted);
      CHECK(bins_by_keys(values, max_bins) == sorted);
      CHECK(passes <= 6);
    }
  }
}
