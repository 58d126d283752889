// One worker's part of a table that is spread over a cluster.
//
// Every worker runs the same fit on its own consecutive rows. Wherever the fit needs a sum over the
// whole table it asks its Shard, so all must ask the same questions in the same order, and only
// from the calling thread. The host carries the messages.
#pragma once

#include "basics.hpp"

#include <functional>

namespace vectorforge {

using Words = std::vector<u64>;

class Shard {
 public:
  // Replaces this shard's words with those of all shards: added up one by one if `adds`, and
  // otherwise end to end in the order of the shards.
  using Exchange = std::function<void(Words& words, bool adds)>;

  // A whole table, as in a local fit.
  Shard() = default;
  Shard(size_t index, size_t rows_elsewhere, Exchange exchange)
      : index_(index), rows_elsewhere_(rows_elsewhere), exchange_(std::move(exchange)) {}

  bool is_whole() const { return !exchange_; }
  size_t rows_elsewhere() const { return rows_elsewhere_; }

  // The items of all shards, in order.
  template <class T>
  std::vector<T> all_gather(std::vector<T> own) const {
    return is_whole() ? std::move(own) : send(own, false);
  }
  template <class T>
  std::vector<T> each(const T& own) const {
    return all_gather(std::vector<T>{own});
  }

  // The sums of all shards' integers, one by one.
  template <class Integer>
  std::vector<Integer> all_sum(std::vector<Integer> own) const {
    static_assert(std::is_integral_v<Integer> && sizeof(Integer) == sizeof(u64));
    return is_whole() ? std::move(own) : send(own, true);
  }
  // The same in place, for a long message whose memory is used again.
  void all_sum_in_place(Words& words) const {
    if (!is_whole()) exchange_(words, true);
  }
  size_t total(size_t own) const { return all_sum(Words{own})[0]; }

  // The same sums, over only the shards before this one.
  Words prefix_sum(const Words& own) const {
    const Words all = all_gather(own);
    Words sums(own.size());
    for (size_t i = 0; i < index_ * own.size(); ++i) sums[i % own.size()] += all[i];
    return sums;
  }

  double all_max(double own) const {
    const std::vector<double> all = each(own);
    return *std::max_element(all.begin(), all.end());
  }
  double all_min(double own) const { return -all_max(-own); }
  bool all(bool holds) const { return total(!holds) == 0; }

 private:
  template <class T>
  std::vector<T> send(const std::vector<T>& items, bool adds) const {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(u64) == 0);
    Words words = recast<u64>(items);
    exchange_(words, adds);
    return recast<T>(words);
  }
  template <class To, class From>
  static std::vector<To> recast(const std::vector<From>& items) {
    const size_t bytes = items.size() * sizeof(From);
    std::vector<To> result(bytes / sizeof(To));
    if (bytes) std::memcpy(static_cast<void*>(result.data()), items.data(), bytes);
    return result;
  }

  size_t index_ = 0, rows_elsewhere_ = 0;
  Exchange exchange_;
};

inline const Shard kWholeTable;

}  // namespace vectorforge
