// The model file: a checked container of named arrays. docs/model-format.md describes it.
#pragma once

#include "../support/record.hpp"

#include <string_view>

namespace vectorforge {

inline constexpr u32 kFormatVersion = 1;

std::string pack(const Record& record);
Record unpack(std::string_view bytes);

// The model's class name, which is a file's first array. Nothing after it is read.
std::string stored_type(std::string_view bytes);

// CRC-32, as in zlib.
u32 checksum(std::string_view bytes);

[[noreturn]] void reject_file(const std::string& fault);

// Reads one array of an untrusted record in order, and checks each element as it goes.
class ArrayReader {
 public:
  // An absent array is an empty one.
  ArrayReader(const Record& record, std::string name);

  size_t remaining() const { return size_ - position_; }
  double number(double least = -kInfinity, double most = kInfinity);
  double finite(double least = std::numeric_limits<double>::lowest());
  // A whole number below `bound`.
  u32 index(size_t bound);
  const std::string& text();
  size_t choice(const Texts& choices);
  void expect_end() const;
  [[noreturn]] void reject(const std::string& fault) const;

 private:
  std::string name_;
  const Numbers* numbers_;
  const Texts* texts_;
  size_t size_, position_ = 0;
};

}  // namespace vectorforge
