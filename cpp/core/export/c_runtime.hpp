// The fixed parts of an exported C file. Each $ stands for the name that the user gave.
#pragma once

namespace vectorforge::c_runtime {

inline constexpr char kPreamble[] =
    R"(/* A model exported by vectorforge. C99, with only the standard library (link with -lm).
 *
 * $_predict scores one row, and may be called from several threads at once.
 *
 * Column j is called $_columns[j]. If $_is_label[j], it is read from labels[j]: UTF-8
 * text, with NULL or "" for a missing value. Otherwise it is read from numbers[j], with NAN
 * for a missing value, and dates in seconds since 1970 UTC. An array that is not needed may be NULL.
 *
 * If $_formats[j] is not "", the fit read column j from text in that format. Pass the value
 * that such text stands for: 1018.5 for "1.018,5 kg", 45 for "45%", and seconds for a date.
 *
 * Unless `outputs` is NULL, outputs[k] receives the result that is called $_outputs[k]. The
 * first is also returned. A class is given as its position in $_classes. With several
 * columns of classes, those lie end to end there, and each position counts from its own first.
 */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Results match those of vectorforge to the bit only if each operation is rounded as written. */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "this model needs NaN and exact arithmetic; compile it without -ffast-math"
#elif defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

double $_predict(const double *numbers, const char *const *labels, double *outputs);

)";

inline constexpr char kLookup[] = R"(
/* The position of the first `size` bytes of the label among the sorted labels, or else `count`. */
static size_t $_find(const char *label, size_t size, const char *const *labels, size_t count) {
  size_t low = 0, high = count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    const int order = strncmp(label, labels[middle], size);
    if (order == 0 && !labels[middle][size]) return middle;
    if (order <= 0) high = middle; else low = middle + 1;
  }
  return count;
}

/* The length of the space at the start or the end of the label, or 0. */
static size_t $_space(const char *label, size_t size, int at_end, const char *const *spaces) {
  for (; **spaces; ++spaces) {
    const size_t length = strlen(*spaces);
    if (length <= size && !memcmp(label + (at_end ? size - length : 0), *spaces, length)) return length;
  }
  return 0;
}

/* After the numbers of the sorted labels come those of any other label, and of none. A label that
 * is not among them is tried again without the space around it. */
static double $_look_up(const char *label, const char *const *labels, const double *numbers, size_t count,
    const char *const *spaces) {
  size_t size, length, found;
  if (!label) return numbers[count + 1];
  size = strlen(label);
  found = $_find(label, size, labels, count);
  if (found < count) return numbers[found];
  while ((length = $_space(label, size, 0, spaces)) > 0) label += length, size -= length;
  while ((length = $_space(label, size, 1, spaces)) > 0) size -= length;
  return numbers[size ? $_find(label, size, labels, count) : count + 1];
}
)";

inline constexpr char kPhrases[] = R"(
/* A text is read as plain text: in lower case, without accents, and with one space around each word.
 * `changes` has each character that this alters, ascending, and after each what it becomes, or 0 if
 * it is left out. The sorted phrase k adds to sums from uses[starts[k]] up to the next one's start. */
typedef struct { double number; unsigned sum; } $_use;
typedef struct {
  const unsigned *changes, *starts;
  const char *const *phrases;
  const $_use *uses;
  size_t change_count, phrase_count;
} $_vocabulary;
/* The phrases from `low` up to `high` begin with the latest `length` bytes of the plain text. */
typedef struct { size_t low, high, length; } $_match;

/* Reads one UTF-8 character, and gives its plain letter. A byte that begins none is a space. */
static unsigned $_next_letter(const unsigned char **text, const unsigned *changes, size_t count) {
  unsigned letter = *(*text)++;
  if (letter >= 0x80) {
    const unsigned more = letter >= 0xf0 ? 3 : letter >= 0xe0 ? 2 : 1;
    if (letter < 0xc2 || letter > 0xf4) return ' ';
    letter &= 0x3fu >> more;
    for (unsigned k = 0; k < more; ++k) {
      if ((*text)[k] >> 6 != 2) return ' ';
      letter = letter << 6 | ((*text)[k] & 0x3fu);
    }
    *text += more;
  }
  for (; count > 1; count -= count / 2) changes += changes[count / 2 * 2] <= letter ? count / 2 * 2 : 0;
  return changes[0] == letter ? changes[1] : letter;
}

/* The first phrase of a match whose next byte is at least `byte`. */
static size_t $_first_from(const char *const *phrases, $_match match, unsigned byte) {
  while (match.low < match.high) {
    const size_t middle = match.low + (match.high - match.low) / 2;
    if ((unsigned char)phrases[middle][match.length] < byte) match.low = middle + 1; else match.high = middle;
  }
  return match.low;
}

/* Starts one more match, extends each by a byte, and returns how many are left. A phrase that ends
 * here adds its numbers, unless it was found before. */
static size_t $_extend(const $_vocabulary *words, unsigned byte, $_match *matches, size_t count,
    char *is_found, double *sums) {
  size_t left = 0;
  matches[count++] = ($_match){0, words->phrase_count, 0};
  for (size_t k = 0; k < count; ++k) {
    $_match match = matches[k];
    match.low = $_first_from(words->phrases, match, byte);
    match.high = $_first_from(words->phrases, match, byte + 1);
    if (match.low == match.high) continue;
    if (!words->phrases[match.low][++match.length] && !is_found[match.low]) {
      is_found[match.low] = 1;
      for (unsigned use = words->starts[match.low]; use < words->starts[match.low + 1]; ++use)
        sums[words->uses[use].sum] += words->uses[use].number;
    }
    matches[left++] = match;
  }
  return left;
}

/* `matches` has room for one more than the bytes of the longest phrase, and `is_found` has a 0 for
 * each phrase. */
static void $_add_phrases(const char *cell, const $_vocabulary *words, $_match *matches, char *is_found,
    double *sums) {
  const unsigned char *text = (const unsigned char *)(cell ? cell : "");
  size_t count = $_extend(words, ' ', matches, 0, is_found, sums);
  for (unsigned last = ' '; *text || last != ' ';) {
    const unsigned letter = *text ? $_next_letter(&text, words->changes, words->change_count) : ' ';
    unsigned more = letter >= 0x10000 ? 3 : letter >= 0x800 ? 2 : letter >= 0x80 ? 1 : 0;
    if (!letter || (letter == ' ' && last == ' ')) continue;
    last = letter;
    count = $_extend(words, more ? (0xff80u >> more & 0xff) | letter >> 6 * more : letter, matches, count,
        is_found, sums);
    while (more--) count = $_extend(words, 0x80 | (letter >> 6 * more & 0x3f), matches, count, is_found, sums);
  }
}
)";

inline constexpr char kDot[] = R"(
static double $_dot(const double *v, const unsigned *at, const double *weights, size_t count) {
  double sum = 0;
  for (size_t k = 0; k < count; ++k) sum += v[at[k]] * weights[k];
  return sum;
}
)";

inline constexpr char kLargest[] = R"(
static size_t $_first_largest(const double *v, const unsigned *at, size_t count) {
  size_t best = 0;
  for (size_t k = 1; k < count; ++k) best = v[at[k]] > v[at[best]] ? k : best;
  return best;
}
)";

inline constexpr char kMedian[] = R"(
typedef struct { double value, weight; } $_vote;

static int $_compare(const void *first, const void *second) {
  const $_vote *a = (const $_vote *)first, *b = (const $_vote *)second;
  if (a->value < b->value || a->value > b->value) return a->value < b->value ? -1 : 1;
  return (a->weight > b->weight) - (a->weight < b->weight);
}

static double $_median(const double *v, const unsigned *at, const double *weights, size_t count, $_vote *votes) {
  double total = 0, reached = 0;
  size_t k;
  for (k = 0; k < count; ++k) {
    votes[k].value = v[at[k]];
    total += votes[k].weight = weights[k];
  }
  qsort(votes, count, sizeof *votes, $_compare);
  for (k = 0; k + 1 < count && (reached += votes[k].weight) < total / 2; ++k) continue;
  return votes[k].value;
}
)";

inline constexpr char kTrees[] = R"(
/* A row goes to next[1] if x[column] <= threshold, and else to next[0], as a missing value does. x
 * holds each feature and then its negation, so that either side can be that one. A split with codes
 * goes to next[1] for any of those, which follow their count at codes[first]. Both of a leaf's next
 * nodes are itself, and its entries run from entries[first] to one that is the last. */
typedef struct { double threshold; unsigned column, next[2], first; } $_node;
typedef struct { double value; unsigned sum, is_last; } $_entry;

static unsigned $_has_code(const unsigned *codes, double value) {
  const unsigned code = (unsigned)value;
  for (unsigned count = *codes++; count > 1; count -= count / 2)
    codes += codes[count / 2] <= code ? count / 2 : 0;
  return *codes == code;
}

static inline unsigned $_step(const $_node *nodes, unsigned at, const double *x, const unsigned *codes) {
  const $_node *node = nodes + at;
  if (codes && isnan(node->threshold) && node->first)
    return node->next[$_has_code(codes + node->first, x[node->column])];
  return node->next[x[node->column] <= node->threshold];
}

/* Four trees step down together, so that their loads overlap. Roots are padded to a multiple of 4. */
static void $_add_trees(const double *x, const $_node *nodes, const unsigned *roots, size_t count,
    const unsigned *codes, const $_entry *entries, const double *bases, double *sums) {
  for (size_t first = 0; first < count; first += 4) {
    unsigned at[4], a = roots[first], b = roots[first + 1], c = roots[first + 2], d = roots[first + 3];
    do {
      at[0] = a, at[1] = b, at[2] = c, at[3] = d;
      a = $_step(nodes, a, x, codes), b = $_step(nodes, b, x, codes);
      c = $_step(nodes, c, x, codes), d = $_step(nodes, d, x, codes);
    } while ((a ^ at[0]) | (b ^ at[1]) | (c ^ at[2]) | (d ^ at[3]));
    for (size_t t = 0; t < 4 && first + t < count; ++t) {
      const $_entry *entry = entries + nodes[at[t]].first;
      do sums[entry->sum] += bases ? entry->value - bases[entry->sum] : entry->value;
      while (!entry++->is_last);
    }
  }
}
)";

}  // namespace vectorforge::c_runtime
