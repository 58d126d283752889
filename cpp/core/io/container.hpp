// The model file: a checked container of named arrays. docs/model-format.md describes it.
#pragma once

#include "../support/compact.hpp"
#include "../support/record.hpp"

#include <string_view>

namespace vectorforge {

// The newest format. A model that came from an older one, and is unchanged, is written in that
// again.
inline constexpr u32 kFormatVersion = 3;

std::string pack(const Record& record);
Record unpack(std::string_view bytes);

// Reads the array `name`, whose elements must be bytes, into `contents` instead of the record.
Record unpack(std::string_view bytes, const std::string& name, std::string& contents);

// The bytes of a file that come before and after the elements of its last array.
struct Envelope {
  std::string head, tail;
};

// Packs a record that arrives in pieces. Numbers are held as compactly as in the file, so a large
// model is never all in memory as doubles.
class Packer {
 public:
  // A piece is worth draining once an array has this many elements.
  static constexpr size_t kPieceSize = 16384;

  // Appends each array to the one at the same position in the earlier pieces.
  void add(const Record& piece);
  // As `add`, and then empties each array of `piece`, ready for more elements.
  void drain(Record& piece);

  // Either of these ends the packer's use. With `packs`, a file that has format 3 anyway keeps its
  // long arrays as packing.hpp does.
  std::string finish(bool packs = false);
  // For a file whose last array, `name`, holds the bytes of `parts` end to end.
  Envelope finish_around(const std::string& name, const std::vector<std::string_view>& parts);

 private:
  struct Array {
    std::string name;
    bool is_text;
    size_t size = 0, width = 1;
    std::string texts = {};
    std::vector<CompactArray> numbers = {};
    std::string packed =
        {};  // if it is not empty, it takes the place of the type, the count and the numbers
  };

  void pack_arrays();

  // The header, whose length is still to be set, and the arrays. The header has the oldest format
  // that has all of those arrays, and is at least `version`.
  std::string write_arrays(u32 version, bool packs);

  std::vector<Array> arrays_;
};

// The model's class name, which is a file's first array. Nothing after it is read.
std::string stored_type(std::string_view bytes);

// The user's own pairs of text, as the arrays "key" and "value", or no arrays. A file has them just
// after its type, with the prefix "metadata.", so these two do not read the model.
Record stored_metadata(std::string_view bytes);
std::string with_metadata(std::string_view bytes, const Texts& keys, const Texts& values);

// The same arrays from a whole record, which must have them in that place and form.
Record read_metadata(const Record& record);

// CRC-32, as in zlib. `earlier` is the checksum of the bytes before these.
u32 checksum(std::string_view bytes, u32 earlier = 0);

// A model breaks one of the rules of the file.
struct CorruptFile : InputError {
  explicit CorruptFile(const std::string& broken_rule)
      : InputError("the model file is corrupt: " + broken_rule), fault(broken_rule) {}

  std::string fault;
};

[[noreturn]] void reject_file(const std::string& fault);

// Applies `rules`, which throw as the loader does, to the result of a fit. A failure is reported as
// the fit's, since there is no file yet.
template <class Rules>
void require_loadable(Rules rules) {
  try {
    rules();
  } catch (const CorruptFile& error) {
    throw InputError("the fit gives a model that could not be saved and loaded: " + error.fault);
  }
}

// Refuses a record with text that `unpack` would refuse.
void check_texts(const Record& record);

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
