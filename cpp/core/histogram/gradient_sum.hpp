// The gradients, hessians and number of some rows, as integers whose sums are exact in any order.
#pragma once

#include "../support/basics.hpp"

#include <array>

namespace vectorforge {

// It is two 64-bit lanes, so that one vector instruction adds a row to a bin. The first lane is the
// sum of the negative gradients. The second has the number of rows in its low bits, and the sum of
// the hessians above them. Only the kernel that scores cuts also knows that.
class GradientSum {
 public:
  // How the second lane is divided, which depends on the size of the table.
  class Layout {
   public:
    explicit Layout(size_t table_rows = 0) : count_bits_(bit_width(table_rows)) {}

    // The gradients and the hessians of all rows must total under 2 to these powers.
    static constexpr int gradient_bits() { return 61; }
    int hessian_bits() const { return 61 - count_bits_; }

    GradientSum pack(i64 gradient, i64 hessian, size_t rows) const {
      return Lanes{gradient, hessian << count_bits_ | static_cast<i64>(rows)};
    }
    i64 hessian(GradientSum sum) const { return sum.lanes_[1] >> count_bits_; }
    size_t rows(GradientSum sum) const {
      return static_cast<size_t>(sum.lanes_[1] & ((i64{1} << count_bits_) - 1));
    }

    // The most that the lane can hold of hessians.
    double hessian_room() const { return std::ldexp(1, 63 - count_bits_); }
    // Whether that leaves too few bits for each row to fit leaves with.
    bool is_coarse() const { return count_bits_ > 22; }
    int hessian_shift() const { return count_bits_; }

   private:
    int count_bits_;
  };

  // As words, for a message. Adding two sums word by word gives the words of their sum.
  static constexpr size_t kWords = 2;
  static GradientSum load(const u64* words) {
    return Lanes{static_cast<i64>(words[0]), static_cast<i64>(words[1])};
  }
  void store(u64* words) const { std::memcpy(words, &lanes_, sizeof lanes_); }

  GradientSum() = default;  // GradientSum{} has no rows

  i64 gradient() const { return lanes_[0]; }
  bool is_empty() const { return lanes_[1] == 0; }

  GradientSum operator+(GradientSum other) const { return lanes_ + other.lanes_; }
  GradientSum operator-(GradientSum other) const { return lanes_ - other.lanes_; }
  GradientSum& operator+=(GradientSum other) { return *this = *this + other; }
  GradientSum& operator-=(GradientSum other) { return *this = *this - other; }

 private:
  typedef i64 Lanes __attribute__((vector_size(16)));

  GradientSum(Lanes lanes) : lanes_(lanes) {}

  Lanes lanes_;
};

// The same in one word, for the rounded gradients of a run of rows. Adding it takes half the memory
// traffic. From the top, it has the negative gradient, the hessian and the number of rows.
class ShortSum {
 public:
  // A run must have fewer rows than this, and their sizes must total less than kRoom.
  static constexpr size_t kRows = size_t{1} << 15;
  static constexpr i64 kRoom = i64{1} << 24;

  ShortSum() = default;  // ShortSum{} has no rows
  // One row.
  ShortSum(i64 gradient, i64 hessian)
      : word_(static_cast<u64>(gradient) << kGradientShift | static_cast<u64>(hessian) * kRows |
              1) {}

  i64 gradient() const { return static_cast<i64>(word_) >> kGradientShift; }
  i64 hessian() const { return static_cast<i64>(word_ / kRows % kRoom); }
  i64 size() const { return std::abs(gradient()) + hessian(); }
  GradientSum widen(GradientSum::Layout layout) const {
    return layout.pack(gradient(), hessian(), word_ % kRows);
  }

  // Adds each of the sums to a full one, two at a time.
  static void add_to(GradientSum* totals, Span<const ShortSum> sums, GradientSum::Layout layout) {
    typedef u64 Two __attribute__((vector_size(16)));
    constexpr u64 kSign = u64{1} << (63 - kGradientShift);
    size_t i = 0;
    for (; i + 2 <= sums.size; i += 2) {
      const Two words{sums[i].word_, sums[i + 1].word_};
      const Two first = ((words >> kGradientShift) ^ kSign) - kSign;
      const Two second = (words / kRows % u64{kRoom}) << layout.hessian_shift() | words % kRows;
      totals[i] += GradientSum::load(std::array{first[0], second[0]}.data());
      totals[i + 1] += GradientSum::load(std::array{first[1], second[1]}.data());
    }
    if (i < sums.size) totals[i] += sums[i].widen(layout);
  }

  ShortSum& operator+=(ShortSum other) { return word_ += other.word_, *this; }

 private:
  static constexpr int kGradientShift = 39;

  u64 word_;
};

// The sum of each single row of a table, in one of those two forms.
struct RowSums {
  const GradientSum* full;
  const ShortSum* rounded;  // null unless `full` is
  GradientSum::Layout layout;

  GradientSum operator[](size_t row) const { return full ? full[row] : rounded[row].widen(layout); }
  void prefetch(size_t row) const {
    __builtin_prefetch(full ? static_cast<const void*>(full + row) : rounded + row);
  }
};

}  // namespace vectorforge
