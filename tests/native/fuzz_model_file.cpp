// A libFuzzer target for the model file.
#include "core/model/storage.hpp"
#include "exercise.hpp"

using namespace vectorforge;

namespace {

// Without this, almost every mutation would stop at the length or the checksum.
std::string repaired(std::string bytes) {
  constexpr size_t kLengthOffset = 12, kSmallestFile = 24;
  if (bytes.size() < kSmallestFile) return bytes;
  const u64 length = bytes.size();
  std::memcpy(&bytes[kLengthOffset], &length, sizeof length);
  const u32 crc = checksum({bytes.data(), bytes.size() - sizeof(u32)});
  std::memcpy(&bytes[bytes.size() - sizeof crc], &crc, sizeof crc);
  return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const u8* data, size_t size) {
  const std::string bytes = repaired({reinterpret_cast<const char*>(data), size});
  Model model;
  try {
    stored_type(bytes);
    model = from_record(unpack(bytes));
  } catch (const InputError&) {
    return 0;
  }
  testing::exercise(model, Runtime{}, 9);
  return 0;
}
