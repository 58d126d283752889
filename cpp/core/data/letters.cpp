#include "letters.hpp"

namespace vectorforge {

namespace {

// The letter under the accents of each character from U+00C0, and from U+1E00. A dot means none.
constexpr std::string_view kLatin =
    "aaaaaa.ceeeeiiii.nooooo..uuuuy..aaaaaa.ceeeeiiii.nooooo..uuuuy.y"
    "aaaaaaccccccccdd..eeeeeeeeeegggggggghh..iiiiiiiii...jjkk.llllll."
    "...nnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz."
    "................................oo.............uu..............."
    ".............aaiioouuuuuuuuuu.aaaa....ggkkoooo..j...gg..nnaa...."
    "aaaaeeeeiiiioooorrrruuuusstt..hh......aaeeooooooooyy............";
constexpr std::string_view kMoreLatin =
    "aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmm"
    "mmmmnnnnnnnnoooooooopppprrrrrrrrssssssssssttttttttuuuuuuuuuuvvvv"
    "wwwwwwwwwwxxxxyyzzzzzzhtwy......aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeee"
    "eeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy......";

// Each of these characters counts as the one after it.
constexpr std::u32string_view kPairs =
    U"ÆæŒœÞþÐðẞßØoøoŁlłlĐdđdıi"
    U"ΆαάαΈεέεΉηήηΊιίιΪιϊιΐιΌοόοΎυύυΫυϋυΰυΏωώωςσ"
    U"ЁеёеЙийиЇіїіЎуўуҐґ";

struct Range {
  char32_t first, last;
};

// Controls and punctuation: of Latin-1, Arabic, Devanagari, any script, and East Asia.
constexpr Range kSeparators[] = {{0x80, 0xbf},     {0x60c, 0x60c},   {0x61f, 0x61f},
                                 {0x964, 0x965},   {0x2000, 0x2027}, {0x202f, 0x202f},
                                 {0x2039, 0x203a}, {0x3000, 0x3002}, {0x3008, 0x3011}};
// Apostrophes, the soft hyphen, combining accents, a variation selector and the byte order mark.
constexpr Range kLeftOut[] = {{'\'', '\''},     {0xad, 0xad},     {0x300, 0x36f},
                              {0x2019, 0x2019}, {0xfe0f, 0xfe0f}, {0xfeff, 0xfeff}};
// Thai to Myanmar, Khmer, symbols, kana and ideographs, Hangul with its joined particles, and
// emoji.
constexpr Range kUnspaced[] = {{0xe00, 0x109f},   {0x1780, 0x17ff}, {0x2600, 0x27bf},
                               {0x3040, 0x9fff},  {0xac00, 0xd7a3}, {0xf900, 0xfaff},
                               {0x1f300, 0x3ffff}};

// Capitals, and how far it is to their small letters: Greek, Cyrillic and Armenian.
constexpr std::pair<Range, char32_t> kCapitals[] = {
    {{0x391, 0x3a9}, 32}, {{0x400, 0x40f}, 80}, {{0x410, 0x42f}, 32}, {{0x531, 0x556}, 48}};
constexpr Range kFullWidth{0xff01, 0xff5e};

bool is_in(char32_t character, Range range) {
  return character >= range.first && character <= range.last;
}

template <size_t N>
bool is_in(char32_t character, const Range (&ranges)[N]) {
  return std::any_of(ranges, ranges + N, [&](Range range) { return is_in(character, range); });
}

}  // namespace

char32_t plain_letter(char32_t character) {
  if (is_in(character, {'a', 'z'}) || is_in(character, {'0', '9'})) return character;
  if (is_in(character, {'A', 'Z'})) return character + 32;
  if (character == ' ') return ' ';
  if (is_in(character, kLeftOut)) return 0;
  if (character < 0x80 || is_in(character, kSeparators)) return ' ';
  if (is_in(character, kFullWidth)) return plain_letter(character - kFullWidth.first + '!');
  if (character >= 0x1f00) return character;
  for (const auto& [first, bases] : {std::pair{U'\u00c0', kLatin}, {U'\u1e00', kMoreLatin}}) {
    if (character >= first && character - first < bases.size() && bases[character - first] != '.')
      return static_cast<char32_t>(bases[character - first]);
  }
  for (size_t i = 0; i < kPairs.size(); i += 2) {
    if (kPairs[i] == character) return kPairs[i + 1];
  }
  for (const auto& [range, distance] : kCapitals) {
    if (is_in(character, range)) return plain_letter(character + distance);
  }
  return character;
}

bool is_unspaced(char32_t character) {
  return character >= kUnspaced[0].first && is_in(character, kUnspaced);
}

char32_t next_character(std::string_view text, size_t& position) {
  const u8 lead = static_cast<u8>(text[position++]);
  if (lead < 0x80) return lead;
  const size_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
  if (lead < 0xc2 || lead > 0xf4 || position + more > text.size()) return ' ';
  char32_t character = lead & (0x3fu >> more);
  for (size_t k = 0; k < more; ++k) {
    const u8 byte = static_cast<u8>(text[position + k]);
    if (byte >> 6 != 2) return ' ';
    character = character << 6 | (byte & 0x3fu);
  }
  position += more;
  return character;
}

void append_character(char32_t character, std::string& text) {
  if (character < 0x80) return text.push_back(static_cast<char>(character));
  const u32 more = character >= 0x10000 ? 3 : character >= 0x800 ? 2 : 1;
  text.push_back(static_cast<char>(0xff80u >> more | character >> 6 * more));
  for (u32 k = more; k-- > 0;)
    text.push_back(static_cast<char>(0x80 | (character >> 6 * k & 0x3f)));
}

}  // namespace vectorforge
