#include "sql_arithmetic.hpp"

namespace vectorforge {

// Doubles overflow at 2^1024, and round to 0 from 2^-1075 down. Each test scales the arguments by
// powers of two, which is exact, and is reached only where it cannot itself leave that range.
// A result that would underflow is multiplied by 0 first, which keeps it NULL if an argument is.
std::string guarded_arithmetic(Op op, const std::string& a, const std::string& b,
                               const SqlDialect& dialect) {
  const auto two_to = [&](int exponent) { return dialect.number(std::ldexp(1.0, exponent)); };
  const auto scaled = [&](const std::string& x, int exponent) {
    return "(abs(" + x + ") * " + two_to(exponent) + ")";
  };
  const auto is_below = [&](const std::string& x, int exponent) {
    return "abs(" + x + ") < " + two_to(exponent);
  };
  const auto either_is_below = [&](int exponent) {
    return "(" + is_below(a, exponent) + " OR " + is_below(b, exponent) + ")";
  };
  if (op == Op::add || op == Op::subtract) {
    const std::string sign = op == Op::add ? " + " : " - ", result = a + sign + b;
    return "CASE WHEN " + either_is_below(0) + " THEN " + result + " WHEN " +
           is_below(a + " / 2" + sign + b + " / 2", 1023) + " THEN " + result + " END";
  }
  if (op == Op::multiply) {
    const std::string result = a + " * " + b;
    return "CASE WHEN NOT " + either_is_below(0) + " THEN CASE WHEN " + scaled(a, -512) + " * " +
           scaled(b, -512) + " < 1 THEN " + result + " END WHEN NOT (" + is_below(a, 0) + " AND " +
           is_below(b, 0) + " AND " + either_is_below(-500) + ") THEN " + result + " WHEN " +
           scaled(a, 600) + " * " + scaled(b, 600) + " > " + two_to(125) + " THEN " + result +
           " ELSE 0 * " + result + " END";
  }
  const std::string result = a + " / " + b;
  return "CASE WHEN " + is_below(b, 0) + " THEN CASE WHEN abs(" + a + ") < " + scaled(b, 512) +
         " * " + two_to(512) + " THEN " + result + " END WHEN NOT " + is_below(a, 0) + " THEN " +
         result + " WHEN " + scaled(a, 1000) + " > " + scaled(b, -75) + " THEN " + result +
         " ELSE 0 * " + result + " END";
}

std::string function_call(const std::string& name, const std::string& a,
                          const SqlDialect& dialect) {
  if (name == "log1p") {
    // The second part makes up for the rounding of 1 + a.
    const std::string sum = "(1 + " + a + ")";
    return "(ln" + sum + " - (" + sum + " - 1 - " + a + ") / " + sum + ")";
  }
  if (name == "log2" && dialect.engine == SqlDialect::postgresql)
    return "(ln(" + a + ") / ln(" + dialect.number(2) + "))";
  return (name == "log" ? "ln" : name) + "(" + a + ")";
}

}  // namespace vectorforge
