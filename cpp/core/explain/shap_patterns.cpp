#include "shap_patterns.hpp"

namespace vectorforge {

namespace {

// For each byte, its bits as eight bytes.
struct SpreadBits {
  u8 bytes[256][8] = {};

  constexpr SpreadBits() {
    for (size_t i = 0; i < 256 * 8; ++i) bytes[i / 8][i % 8] = i / 8 >> i % 8 & 1;
  }
};
constexpr SpreadBits kSpread;

}  // namespace

void PathPatterns::update_planes() {
  const size_t size = divide_up(is_stale_.size(), 8) * 64 * words;
  if (planes_.size() < size) planes_.resize(size);
  for (size_t slot = 0; slot < is_stale_.size(); ++slot) {
    if (!std::exchange(is_stale_[slot], 0)) continue;
    const u64* set = slot < latest_.size() ? failing(slot) : nullptr;
    const u64 others = ~(u64{0x0101010101010101} << slot % 8);
    u8* bytes = &planes_[slot / 8 * 64 * words];
    for (size_t w = 0, count = words; w < count; ++w) {
      const u64 bits = set ? set[w] : 0;
#pragma GCC unroll 8
      for (size_t k = 0; k < 8; ++k, bytes += 8) {
        u64 patterns;
        std::memcpy(&patterns, bytes, 8);
        patterns = (patterns & others) | bit_cast<u64>(kSpread.bytes[bits >> 8 * k & 255])
                                             << slot % 8;
        std::memcpy(bytes, &patterns, 8);
      }
    }
  }
}

}  // namespace vectorforge
