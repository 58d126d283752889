// A libFuzzer target for the model file.
#include "core/baselines/composite.hpp"
#include "core/baselines/stored.hpp"
#include "core/io/storage.hpp"
#include "core/learners/learner.hpp"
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
  std::optional<Model> trees;
  Record arrays;
  try {
    const std::string type = stored_type(bytes);
    if (type == "Pipeline" || type == "ColumnTransformer") {
      unpack_composite(bytes);
      testing::exercise_exports(bytes);
      return 0;
    }
    if (find_learner(type)) {
      trees = from_record(unpack(bytes));
    } else {
      arrays = unpack_arrays(bytes);
    }
  } catch (const InputError&) {
    return 0;
  }
  trees ? testing::exercise(*trees, Runtime{}, 9) : testing::exercise_arrays(arrays);
  testing::exercise_exports(bytes);
  return 0;
}
