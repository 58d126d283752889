// The gradients, hessians and number of some rows, as integers whose sums are exact in any order.
#pragma once

#include "../support/basics.hpp"

namespace vectorforge {

// It is two 64-bit lanes, so that one vector instruction adds a row to a bin. The first lane is the
// sum of the negative gradients. The second has the number of rows in its low bits, and the sum of
// the hessians above them. No other class knows that.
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

}  // namespace vectorforge
