// A compact array of numbers, for leaf statistics and the model file.
#pragma once

#include "record.hpp"

namespace vectorforge {

// Numbers held without loss in 1, 2 or 4 bytes each when all are small and whole, and else in 8.
class CompactArray {
 public:
  CompactArray() = default;
  explicit CompactArray(const Numbers& values);

  size_t size() const { return bytes_.size() / width_; }
  size_t width() const { return width_; }
  const std::vector<u8>& bytes() const { return bytes_; }

  double operator[](size_t i) const { return read(bytes_.data(), width_, i); }
  void append_to(Numbers& values) const;

  static double read(const u8* bytes, size_t width, size_t i) {
    if (width == 1) return bytes[i];
    if (width == 2) return element<std::uint16_t>(bytes, i);
    return width == 4 ? element<u32>(bytes, i) : element<double>(bytes, i);
  }

 private:
  template <class T>
  static double element(const u8* bytes, size_t i) {
    T value;
    std::memcpy(&value, bytes + i * sizeof value, sizeof value);
    return value;
  }

  std::vector<u8> bytes_;
  size_t width_ = 1;
};

}  // namespace vectorforge
