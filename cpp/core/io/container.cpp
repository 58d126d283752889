#include "container.hpp"

#include "../support/user_functions.hpp"
#include "packing.hpp"

#include <unordered_set>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is little-endian");

namespace vectorforge {

namespace {

// The non-ASCII byte and the line endings reveal a file that was damaged by a text-mode transfer.
constexpr std::string_view kMagic("\x89VFM\r\n\x1a\n", 8);
constexpr size_t kHeaderSize = 20, kLengthOffset = 12;
constexpr u8 kTextType = 0;

// Lookup tables for computing the CRC sixteen bytes at a time.
struct CrcTables {
  u32 steps[16][256] = {};

  constexpr CrcTables() {
    for (u32 byte = 0; byte < 256; ++byte) {
      u32 crc = byte;
      for (auto& step : steps) {
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        step[byte] = crc;
      }
    }
  }
};
constexpr CrcTables kCrc;

Record::Array read_array(ByteReader& reader) {
  const u8 type = reader.get<u8>();
  const u64 count = reader.get<u64>();
  if (type == kTextType) {
    reader.expect(count, sizeof(u32));
    Texts texts(count);
    for (std::string& text : texts) text = reader.text();
    return texts;
  }
  if (type != 1 && type != 2 && type != 4 && type != 8) return unpack_numbers(reader, type, count);
  const u8* bytes = reinterpret_cast<const u8*>(reader.take(count, type).data());
  Numbers numbers(count);
  for (size_t i = 0; i < count; ++i) numbers[i] = CompactArray::read(bytes, type, i);
  return numbers;
}

// The oldest format that has an array, given the bytes of any texts in it. Every fit since format 2
// stores "columns.rules", and a model of format 1 gains the other new arrays when it is pruned or
// given metadata.
u32 first_format_with(const std::string& array, const std::string& texts) {
  static const std::pair<const char*, const char*> new_words[] = {
      {"columns.kind", "text"},           {"parameters.splitter", "lookahead"},
      {"parameters.splitter", "optimal"}, {"parameters.loss", "lambdarank"},
      {"parameters.loss", kFunction},     {"parameters.metric", kFunction},
      {"parameters.metric", "ndcg"},      {"parameters.metric", "average_precision"}};
  for (const auto& [name, word] : new_words) {
    if (array == name && texts.find(word) != std::string::npos) return 3;
  }
  for (const char* prefix : {"abridged.",
                             "features.",
                             "parameters.derive",
                             "formats.",
                             "terms.",
                             "fallback",
                             "later.",
                             "results.holdout.",
                             "results.oob.deviance",
                             "results.oob.standard_error",
                             "results.oob.units",
                             "results.leaves.",
                             "survival.log_risks",
                             "parameters.stops_by_recent",
                             "parameters.cost",
                             "parameters.folds",
                             "parameters.surrogates",
                             "surrogates.",
                             "parameters.pairs",
                             "results.imported.",
                             "columns.underscores",
                             "columns.exact"}) {
    if (array.rfind(prefix, 0) == 0) return 3;
  }
  return array == "columns.rules" || array.rfind("unpruned.", 0) == 0 || array == "metadata.key"
             ? 2
             : 1;
}

void check_envelope(std::string_view bytes) {
  if (bytes.empty() || bytes.substr(0, kMagic.size()) != kMagic.substr(0, bytes.size())) {
    throw InputError(bytes.empty() ? "the model file is empty"
                                   : "this is not a vectorforge model file");
  }
  const std::string truncated =
      "the model file is truncated: it has " + counted(bytes.size(), "byte", "bytes");
  if (bytes.size() < kHeaderSize + sizeof(u32)) throw InputError(truncated);
  ByteReader header(bytes.substr(kMagic.size()));
  const u32 version = header.get<u32>();
  const u64 length = header.get<u64>();
  const std::string_view body = bytes.substr(0, bytes.size() - sizeof(u32));
  const bool intact = checksum(body) == ByteReader(bytes.substr(body.size())).get<u32>();
  if (length > bytes.size()) throw InputError(truncated + " of " + std::to_string(length));
  if (length < bytes.size()) reject_file("it is longer than its header says");
  if (!intact) reject_file("its checksum does not match");
  if (version > kFormatVersion) {
    throw InputError("the model file has format " + std::to_string(version) +
                     ", which is newer than this vectorforge reads (" +
                     std::to_string(kFormatVersion) + "); upgrade vectorforge");
  }
  if (version == 0) reject_file("it has no format version");
}

// The bytes of an array of numbers from 0 to 255. A writer may have stored them at any width.
std::string read_bytes(ByteReader& reader, const std::string& name) {
  if (ByteReader(reader).get<u8>() == 1) {
    reader.get<u8>();
    return std::string(reader.take(reader.get<u64>()));
  }
  Record wide;
  wide.entries.push_back({name, read_array(reader)});
  ArrayReader numbers(wide, name);
  std::string bytes(numbers.remaining(), '\0');
  for (char& byte : bytes) byte = static_cast<char>(numbers.index(256));
  return bytes;
}

// `read` is given each array's name, and reads the array.
template <class Read>
void for_each_array(std::string_view bytes, Read read) {
  check_envelope(bytes);
  ByteReader reader(bytes.substr(kHeaderSize, bytes.size() - kHeaderSize - sizeof(u32)));
  std::unordered_set<std::string> names;
  while (!reader.at_end()) {
    const std::string name = reader.text();
    if (!names.insert(name).second) reject_file("it has two arrays named " + quoted(name));
    read(name, reader);
  }
}

// Appends numbers at a width that may be greater than their own.
void put_numbers(std::string& bytes, const CompactArray& numbers, size_t width) {
  if (numbers.width() == width) {
    bytes.append(reinterpret_cast<const char*>(numbers.bytes().data()), numbers.bytes().size());
    return;
  }
  for (size_t i = 0, count = numbers.size(); i < count; ++i) {
    if (width == 2) put(bytes, static_cast<std::uint16_t>(numbers[i]));
    if (width == 4) put(bytes, static_cast<u32>(numbers[i]));
    if (width == 8) put(bytes, numbers[i]);
  }
}

// Sets the file's length in its header. `more` bytes, and then the checksum, are still to come.
void set_length(std::string& bytes, u64 more) {
  const u64 length = bytes.size() + more + sizeof(u32);
  std::memcpy(&bytes[kLengthOffset], &length, sizeof length);
}

// Reads a file's type and any metadata. `rest` is left with the arrays after them.
Record read_head(std::string_view bytes, ByteReader& rest) {
  check_envelope(bytes);
  rest = ByteReader(bytes.substr(kHeaderSize, bytes.size() - kHeaderSize - sizeof(u32)));
  Record head;
  do {
    std::string name = rest.text();
    head.entries.push_back({std::move(name), read_array(rest)});
  } while (!rest.at_end() && ByteReader(rest).text().rfind("metadata.", 0) == 0);
  return head;
}

}  // namespace

void reject_file(const std::string& fault) { throw CorruptFile(fault); }

void check_texts(const Record& record) {
  for (const auto& [name, array] : record.entries) {
    const auto* texts = std::get_if<Texts>(&array);
    if (texts && !std::all_of(texts->begin(), texts->end(), is_valid_text)) {
      reject_file(quoted(name) + " has text with a NUL character or invalid UTF-8");
    }
  }
}

u32 checksum(std::string_view bytes, u32 earlier) {
  u32 crc = ~earlier;
  for (; bytes.size() >= 16; bytes.remove_prefix(16)) {
    u64 words[2];
    std::memcpy(words, bytes.data(), 16);
    words[0] ^= crc;
    crc = 0;
#pragma GCC unroll 16
    for (int k = 15; k >= 0; --k) crc ^= kCrc.steps[15 - k][words[k / 8] >> k % 8 * 8 & 0xff];
  }
  for (const char byte : bytes)
    crc = crc >> 8 ^ kCrc.steps[0][(crc ^ static_cast<u8>(byte)) & 0xff];
  return ~crc;
}

void Packer::add(const Record& piece) {
  size_t position = 0;
  for (const auto& [name, elements] : piece.entries) {
    const auto* texts = std::get_if<Texts>(&elements);
    if (position == arrays_.size()) arrays_.push_back({name, texts != nullptr});
    Array& array = arrays_[position++];
    if (texts) {
      for (const std::string& text : *texts) put_text(array.texts, text);
      array.size += texts->size();
    } else {
      const CompactArray& numbers = array.numbers.emplace_back(std::get<Numbers>(elements));
      array.size += numbers.size();
      array.width = std::max(array.width, numbers.width());
    }
  }
}

void Packer::drain(Record& piece) {
  add(piece);
  for (Record::Entry& entry : piece.entries) {
    std::visit([](auto& elements) { elements.clear(); }, entry.array);
  }
}

// Replaces the numbers of each long array with their packed form, where that is shorter.
void Packer::pack_arrays() {
  constexpr size_t kLeastPacked = 256;
  Numbers previous;  // if the next array may repeat them
  for (Array& array : arrays_) {
    Numbers own;
    for (const CompactArray& piece : array.numbers) piece.append_to(own);
    const bool is_long = own.size() >= kLeastPacked;
    if (is_long && own.size() == previous.size() &&
        !std::memcmp(own.data(), previous.data(), own.size() * sizeof(double))) {
      put(array.packed, kRepeat), put(array.packed, u64{own.size()}), own.clear();
    } else if (is_long) {
      array.packed = pack_numbers(own, array.width < sizeof(double));
      if (array.packed.size() >= own.size() * array.width) array.packed.clear();
    }
    previous = std::move(own);
  }
}

std::string Packer::write_arrays(u32 version, bool packs) {
  for (const Array& array : arrays_) {
    version = std::max(version, first_format_with(array.name, array.texts));
  }
  if (packs && version >= 3) pack_arrays();
  size_t length = kHeaderSize + sizeof(u32);
  for (const Array& array : arrays_) {
    length += sizeof(u32) + array.name.size() + sizeof(u8) + sizeof(u64) + array.texts.size() +
              (array.packed.empty() ? array.size * array.width : array.packed.size());
  }
  std::string bytes(kMagic);
  bytes.reserve(length);
  put(bytes, version);
  put(bytes, u64{0});
  for (const Array& array : arrays_) {
    put_text(bytes, array.name);
    bytes += array.packed;
    if (!array.packed.empty()) continue;
    put(bytes, array.is_text ? kTextType : static_cast<u8>(array.width));
    put(bytes, u64{array.size});
    bytes += array.texts;
    for (const CompactArray& numbers : array.numbers) put_numbers(bytes, numbers, array.width);
  }
  arrays_.clear();
  return bytes;
}

std::string Packer::finish(bool packs) {
  std::string bytes = write_arrays(1, packs);
  set_length(bytes, 0);
  put(bytes, checksum(bytes));
  return bytes;
}

Envelope Packer::finish_around(const std::string& name,
                               const std::vector<std::string_view>& parts) {
  u64 size = 0;
  u32 version = 1;
  for (const std::string_view part : parts) {
    size += part.size();
    if (!part.empty())
      version = std::max(version, ByteReader(part.substr(kMagic.size())).get<u32>());
  }
  Envelope envelope{write_arrays(version, false), {}};
  put_text(envelope.head, name), put(envelope.head, u8{1}), put(envelope.head, size);
  set_length(envelope.head, size);
  u32 crc = checksum(envelope.head);
  for (const std::string_view part : parts) crc = checksum(part, crc);
  put(envelope.tail, crc);
  return envelope;
}

std::string pack(const Record& record) {
  Packer packer;
  packer.add(record);
  return packer.finish();
}

Record unpack(std::string_view bytes) {
  Record record;
  bool may_repeat = false;
  for_each_array(bytes, [&](const std::string& name, ByteReader& reader) {
    const bool repeats = ByteReader(reader).get<u8>() == kRepeat;
    if (repeats) {
      reader.get<u8>();
      const auto* previous =
          may_repeat ? std::get_if<Numbers>(&record.entries.back().array) : nullptr;
      if (!previous || previous->size() != reader.get<u64>())
        reject_file(quoted(name) + " repeats no array");
      record.entries.push_back({name, Numbers(*previous)});
    } else {
      record.entries.push_back({name, read_array(reader)});
    }
    may_repeat = !repeats;
  });
  return record;
}

Record unpack(std::string_view bytes, const std::string& name, std::string& contents) {
  Record record;
  for_each_array(bytes, [&](const std::string& found, ByteReader& reader) {
    if (found == name) {
      contents = read_bytes(reader, name);
    } else {
      record.entries.push_back({found, read_array(reader)});
    }
  });
  return record;
}

std::string stored_type(std::string_view bytes) {
  ByteReader rest({});
  return ArrayReader(read_head(bytes, rest), "type").text();
}

Record stored_metadata(std::string_view bytes) {
  ByteReader rest({});
  return read_metadata(read_head(bytes, rest));
}

Record read_metadata(const Record& record) {
  Record metadata = record.section("metadata.");
  if (metadata.entries.empty()) return metadata;
  const auto *keys = std::get_if<Texts>(metadata.find("key")),
             *values = std::get_if<Texts>(metadata.find("value"));
  if (!keys || !values || keys->size() != values->size() || metadata.entries.size() != 2 ||
      record.entries.size() < 3 || record.entries[1].name != "metadata.key" ||
      record.entries[2].name != "metadata.value") {
    reject_file("its metadata is not pairs of text after its type");
  }
  return metadata;
}

std::string with_metadata(std::string_view bytes, const Texts& keys, const Texts& values) {
  std::unordered_set<std::string> seen{""};
  for (size_t k = 0; k < keys.size(); ++k) {
    if (!is_valid_text(keys[k]) || !is_valid_text(values.at(k)))
      throw InputError("metadata has a NUL character or invalid text");
    if (!seen.insert(keys[k]).second)
      throw InputError("metadata has the empty or repeated key " + quoted(keys[k]));
  }
  ByteReader rest({});
  Record head = read_head(bytes, rest);
  head.entries.resize(1);
  if (!keys.empty()) head.texts("metadata.key") = keys, head.texts("metadata.value") = values;
  std::string file = pack(head);
  file.resize(file.size() - sizeof(u32));
  const auto version_of = [](std::string_view any) {
    return ByteReader(any.substr(kMagic.size())).get<u32>();
  };
  const u32 version = std::max(version_of(file), version_of(bytes));
  std::memcpy(&file[kMagic.size()], &version, sizeof version);
  file.reserve(file.size() + rest.rest().size() + sizeof(u32));
  set_length(file += rest.rest(), 0);
  put(file, checksum(file));
  return file;
}

ArrayReader::ArrayReader(const Record& record, std::string name)
    : name_(std::move(name)),
      numbers_(std::get_if<Numbers>(record.find(name_))),
      texts_(std::get_if<Texts>(record.find(name_))),
      size_(numbers_ ? numbers_->size()
            : texts_ ? texts_->size()
                     : 0) {}

void ArrayReader::reject(const std::string& fault) const {
  reject_file(quoted(name_) + " " + fault);
}

double ArrayReader::number(double least, double most) {
  if (!numbers_ || position_ == size_) reject("has too few numbers");
  const double value = (*numbers_)[position_++];
  if (!(value >= least && value <= most)) reject("has a value out of range");
  return value;
}

double ArrayReader::finite(double least) {
  return number(least, std::numeric_limits<double>::max());
}

u32 ArrayReader::index(size_t bound) {
  const double value = number(0, std::min(static_cast<double>(bound), 0x1p32) - 1);
  if (value != static_cast<u32>(value)) reject("has a fraction for a whole number");
  return static_cast<u32>(value);
}

const std::string& ArrayReader::text() {
  if (!texts_ || position_ == size_) reject("has too few texts");
  return (*texts_)[position_++];
}

size_t ArrayReader::choice(const Texts& choices) {
  const auto found = std::find(choices.begin(), choices.end(), text());
  if (found == choices.end()) reject("has an unknown value");
  return static_cast<size_t>(found - choices.begin());
}

void ArrayReader::expect_end() const {
  if (remaining() > 0) reject("has too many elements");
}

}  // namespace vectorforge
