#include "compact.hpp"

namespace vectorforge {

namespace {

size_t width_for(const Numbers& values) {
  u32 bits = 0;
  for (const double value : values) {
    // As integers, negative numbers, -0.0 and NaN all lie above the positive numbers.
    if (bit_cast<u64>(value) >= bit_cast<u64>(0x1p32)) return 8;
    const u32 whole = static_cast<u32>(value);
    if (whole != value) return 8;
    bits |= whole;
  }
  return bits >> 16 ? 4 : bits >> 8 ? 2 : 1;
}

template <class T>
void narrow(const Numbers& values, u8* out) {
  for (const double value : values) {
    // Processors disagree on the sign of a computed NaN.
    const T element = static_cast<T>(sizeof(T) == 8 && std::isnan(value) ? kMissing : value);
    std::memcpy(out, &element, sizeof element);
    out += sizeof element;
  }
}

}  // namespace

CompactArray::CompactArray(const Numbers& values) : width_(width_for(values)) {
  bytes_.resize(values.size() * width_);
  if (width_ == 1) narrow<u8>(values, bytes_.data());
  if (width_ == 2) narrow<std::uint16_t>(values, bytes_.data());
  if (width_ == 4) narrow<u32>(values, bytes_.data());
  if (width_ == 8) narrow<double>(values, bytes_.data());
}

void CompactArray::append_to(Numbers& values) const {
  for (size_t i = 0, count = size(); i < count; ++i) values.push_back((*this)[i]);
}

}  // namespace vectorforge
