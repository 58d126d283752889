#include "decimal.hpp"

#include <cstdio>
#include <cstdlib>

namespace vectorforge {

namespace {

constexpr int kMostDigits = 17;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// A whole number of any size, in digits of base 2^32 from the lowest.
class Wide {
 public:
  void multiply_and_add(u32 factor, u64 carry) {
    for (u32& limb : limbs_) limb = static_cast<u32>(carry += u64{limb} * factor), carry >>= 32;
    if (carry) limbs_.push_back(static_cast<u32>(carry));
  }
  void shift_left(int limbs) { limbs_.insert(limbs_.begin(), static_cast<size_t>(limbs), 0); }
  // Returns whether there is a remainder.
  bool divide(u32 divisor) {
    u64 rest = 0;
    for (size_t k = limbs_.size(); k-- > 0; rest %= divisor)
      limbs_[k] = static_cast<u32>((rest = rest << 32 | limbs_[k]) / divisor);
    if (limbs_.back() == 0) limbs_.pop_back();
    return rest != 0;
  }
  int bits() const { return 32 * static_cast<int>(limbs_.size() - 1) + bit_width(limbs_.back()); }
  bool bit(int position) const {
    return limbs_[static_cast<size_t>(position / 32)] >> position % 32 & 1;
  }

 private:
  std::vector<u32> limbs_;
};

// The Real that is nearest to digits times 10^exponent, with ties to even. The first digit is not
// 0. MinGW's strtod is wrong just below some powers of two, so this does not use it.
template <class Real>
double nearest_real(std::string_view digits, int exponent) {
  // No midpoint of two doubles has more digits, so of the rest it matters only whether any is not
  // 0.
  const std::string_view kept = digits.substr(0, 800);
  bool is_inexact = digits.find_first_not_of('0', kept.size()) != std::string_view::npos;
  exponent += static_cast<int>(digits.size() - kept.size());
  Wide wide;
  for (const char digit : kept) wide.multiply_and_add(10, static_cast<u64>(digit - '0'));
  for (; exponent > 0; --exponent) wide.multiply_and_add(10, 0);
  const int limbs = 3 - exponent / 8;  // The quotient then has over 64 bits.
  wide.shift_left(limbs);
  for (; exponent <= -9; exponent += 9) is_inexact |= wide.divide(1'000'000'000);
  for (; exponent < 0; ++exponent) is_inexact |= wide.divide(10);

  using Limits = std::numeric_limits<Real>;
  const int dropped = std::max(wide.bits(), 32 * limbs + Limits::min_exponent) - Limits::digits;
  if (dropped > wide.bits()) return 0;
  u64 mantissa = 0;
  for (int k = wide.bits(); k-- > dropped;) mantissa = 2 * mantissa + wide.bit(k);
  for (int k = dropped - 1; !is_inexact && k-- > 0;) is_inexact = wide.bit(k);
  mantissa += wide.bit(dropped - 1) && (is_inexact || mantissa % 2);
  return std::ldexp(static_cast<double>(mantissa), dropped - 32 * limbs);
}

// A number that is not negative: its digits as a whole number, times a power of ten.
struct Decimal {
  u64 digits = 0;
  int exponent = 0;

  // The nearest to `size` that has `count` digits.
  static Decimal nearest(double size, int count) {
    char text[48];
    std::snprintf(text, sizeof text, "%.*e", count - 1, size);
    Decimal decimal;
    const char* c = text;
    for (; *c != 'e'; ++c)
      decimal.digits =
          is_digit(*c) ? 10 * decimal.digits + static_cast<u64>(*c - '0') : decimal.digits;
    decimal.exponent = std::atoi(c + 1) - (count - 1);
    return decimal;
  }

  double value() const {
    // Both parts are then exact, so one operation rounds correctly (Clinger 1990).
    if (digits >> 53 || std::abs(exponent) > 22)
      return nearest_real<double>(std::to_string(digits), exponent);
    double power = 1;
    for (int k = std::abs(exponent); k > 0; --k) power *= 10;
    return exponent < 0 ? static_cast<double>(digits) / power : static_cast<double>(digits) * power;
  }
};

// The decimal of the fewest digits, from `count` on, that `reads_back` accepts.
template <class ReadsBack>
Decimal shortest(double size, int count, ReadsBack reads_back) {
  int exponent;
  const bool is_power_of_two = std::frexp(size, &exponent) == 0.5;
  for (;; ++count) {
    Decimal decimal = Decimal::nearest(size, count);
    if (count == kMostDigits || reads_back(decimal)) return decimal;
    // Above a power of two the gaps are twice as wide, so a farther decimal there may still do.
    ++decimal.digits;
    if (is_power_of_two && reads_back(decimal)) return decimal;
  }
}

bool equals_ignoring_case(std::string_view text, std::string_view lower) {
  return std::equal(text.begin(), text.end(), lower.begin(), lower.end(),
                    [](char a, char b) { return (a | 32) == b; });
}

// What follows the digits of a number: nothing, or a power of ten such as "e-5". Else NaN.
double parse_exponent(std::string_view text) {
  if (text.empty()) return 0;
  const bool is_negative = text.substr(1, 1) == "-";
  const std::string_view digits = text.substr(is_negative || text.substr(1, 1) == "+" ? 2 : 1);
  if ((text[0] | 32) != 'e' || digits.empty() ||
      !std::all_of(digits.begin(), digits.end(), is_digit))
    return kMissing;
  double exponent = 0;
  for (const char c : digits) exponent = std::min(1e15, 10 * exponent + (c - '0'));
  return is_negative ? -exponent : exponent;
}

double parse_size(std::string_view text) {
  if (equals_ignoring_case(text, "inf") || equals_ignoring_case(text, "infinity")) return kInfinity;
  const size_t whole = std::min(text.find_first_not_of("0123456789"), text.size());
  const bool has_point = text.substr(whole, 1) == ".";
  const size_t end = std::min(text.find_first_not_of("0123456789", whole + has_point), text.size());
  const size_t decimals = end - whole - has_point;
  const double exponent = parse_exponent(text.substr(end)) - static_cast<double>(decimals);
  if (whole + decimals == 0 || std::isnan(exponent)) return kMissing;
  std::string digits(text.substr(0, whole));
  digits += text.substr(end - decimals, decimals);
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return 0;
  if (std::fabs(exponent + static_cast<double>(digits.size())) > 400) return kMissing;
  const int power = static_cast<int>(exponent);
  const double size = digits.size() < 20 ? Decimal{std::stoull(digits), power}.value()
                                         : nearest_real<double>(digits, power);
  return size > 0 && size < kInfinity ? size : kMissing;
}

}  // namespace

std::string format_number(double value) {
  if (std::isnan(value)) return "nan";
  const std::string sign = std::signbit(value) ? "-" : "";
  const double size = std::fabs(value);
  if (size == kInfinity) return sign + "inf";
  if (size < 1e16 && size == std::floor(size)) return sign + std::to_string(static_cast<u64>(size));
  // Any shorter decimal of a normal double is its nearest of 15 digits, without the zeros.
  const Decimal decimal =
      shortest(size, std::isnormal(size) ? 15 : 1, [&](Decimal d) { return d.value() == size; });
  std::string digits = std::to_string(decimal.digits);
  const int whole = static_cast<int>(digits.size()) + decimal.exponent;  // digits before the point
  digits.erase(digits.find_last_not_of('0') + 1);
  if (size >= 1e-4 && size < 1e16) {
    if (whole > 0) return sign + digits.insert(static_cast<size_t>(whole), ".");
    return sign + "0." + std::string(static_cast<size_t>(-whole), '0') + digits;
  }
  if (digits.size() > 1) digits.insert(1, ".");
  const int power = std::abs(whole - 1);
  return sign + digits + (whole > 0 ? "e+" : "e-") + (power < 10 ? "0" : "") +
         std::to_string(power);
}

std::string format_number(double value, int digits) {
  if (!std::isfinite(value)) return format_number(value);
  const double rounded =
      Decimal::nearest(std::fabs(value), std::clamp(digits, 1, kMostDigits)).value();
  return format_number(rounded < kInfinity ? std::copysign(rounded, value) : value);
}

double decimal_of(float value) {
  if (!std::isfinite(value) || value == 0) return value;
  const float size = std::fabs(value);
  const auto reads_back = [&](Decimal d) {
    return nearest_real<float>(std::to_string(d.digits), d.exponent) == size;
  };
  return std::copysign(shortest(size, std::isnormal(size) ? 6 : 1, reads_back).value(), value);
}

double parse_number(std::string_view text) {
  return text.substr(0, 1) == "-" ? -parse_size(text.substr(1)) : parse_size(text);
}

}  // namespace vectorforge
