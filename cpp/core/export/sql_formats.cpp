#include "sql_formats.hpp"

#include "../data/cells.hpp"
#include "../data/date_format.hpp"
#include "../data/number_format.hpp"
#include "../support/text.hpp"
#include "sql_cells.hpp"

namespace vectorforge {

namespace {

using Text = std::string;

const Text kDigits = "'0123456789'", kLetters = "'abcdefghijklmnopqrstuvwxyz'";

Text choose(const Text& condition, const Text& then, const Text& otherwise = "NULL") {
  return "CASE WHEN " + condition + " THEN " + then + " ELSE " + otherwise + " END";
}

Text substr(const Text& text, size_t first, size_t count = 0) {
  return "substr(" + text + ", " + std::to_string(first) +
         (count ? ", " + std::to_string(count) : "") + ")";
}

Text ltrim(const Text& text, const Text& characters) {
  return "ltrim(" + text + ", " + characters + ")";
}

// What comes before `rest`, which is the end of the text.
Text before(const Text& text, const Text& rest) {
  return "substr(" + text + ", 1, length(" + text + ") - length(" + rest + "))";
}

class FormatReader {
 public:
  FormatReader(const Feature& input, const SqlDialect& dialect, SqlStages& stages)
      : input_(input), dialect_(dialect), cells_(dialect, input.name), stages_(stages) {}

  SqlTerm number(RealIs real) {
    const NumberFormat format = NumberFormat::named(input_.format).value();
    const Text cell = keep(cells_.trimmed(cells_.label_text()));
    const Text signed_digits = keep(without_unit(cell, format));
    const Text digits = keep(with_plain_marks(without_sign(signed_digits, format), format));
    const Text is_valid = has_good_groups(digits);
    const Text size = keep(choose(is_valid, decimal(replace(digits, "_", ""))));
    const Text value = choose(has(signed_digits, "[-(]"), "-" + size, size);
    // A converted column must not go by way of its text, in which "1.018" may stand for 1018.
    const Text is_typed = keep(cells_.has_number_type());
    const Text typed = keep(choose(cells_.has_number_type(), cells_.number(real)));
    return term(choose(is_typed, typed, checked(cell, keep(value))));
  }

  SqlTerm time() {
    const Text cell = keep("lower(" + cells_.trimmed(cells_.time_text()) + ")");
    Texts weekdays;
    for (const std::string_view name : kWeekdayNames)
      weekdays.push_back(literal(name.substr(0, 3)));
    Text rest = choose(substr(cell, 1, 3) + " IN (" + join(weekdays, ", ") + ")",
                       ltrim(ltrim(cell, kLetters), "', '"), cell);
    for (const char* ordinal : {"1st", "2nd", "3rd"}) rest = replace(rest, ordinal, {ordinal, 1});
    rest = keep(with_plain_spaces(replace(rest, "th", "")));
    Texts fields;
    while (fields.size() < 3) {
      const Text after =
          choose(has(substr(rest, 1, 1), "[0-9]"), ltrim(rest, kDigits), ltrim(rest, kLetters));
      fields.push_back(keep(before(rest, after)));
      rest = keep(ltrim(after, fields.size() < 3 ? "' /-.,'" : "' ,:at'"));
    }
    const Text days = days_of(fields);
    const auto [seconds, fraction] = clock_of(rest);
    return term(checked(cell, keep(days + " * 86400 + " + seconds + " + " + fraction)));
  }

 private:
  // An expression, with the kept values that it mentions.
  SqlTerm term(Text text) const {
    SqlTerm result{std::move(text)};
    for (const SqlTerm& kept : kept_) {
      for (size_t at = 0; (at = result.text.find(kept.text, at)) != Text::npos;) {
        at += kept.text.size();
        if (is_digit(result.text[at])) continue;
        result.also_reads(kept);
        break;
      }
    }
    return result;
  }

  // Gives an expression a column of its own, and returns that column's name.
  Text keep(Text text) { return kept_.emplace_back(stages_.name(term(std::move(text)))).text; }

  // The value, or NULL for a missing marker, or else an error.
  Text checked(const Text& cell, const Text& value) const {
    Texts markers{"''"};
    for (const Text& marker : missing_markers()) markers.push_back(literal(marker));
    return "CASE WHEN " + value + " IS NOT NULL THEN " + value + " WHEN lower(" + cell +
           ") NOT IN (" + join(markers, ", ") + ") THEN " +
           cells_.failure("has a cell that the query cannot read as " + input_.format) + " END";
  }

  Text literal(std::string_view text) const { return dialect_.text(Text(text)); }

  Text replace(const Text& text, std::string_view from, std::string_view to) const {
    if (dialect_.engine != SqlDialect::postgresql || from.size() == 1 || !(from[0] & 0x80))
      return "replace(" + text + ", " + literal(from) + ", " + literal(to) + ")";
    // Unlike a string, a regular expression may name characters that the server's encoding lacks.
    u32 point = static_cast<u8>(from[0]) & (0x7fu >> from.size());
    for (const char byte : from.substr(1)) point = point << 6 | (static_cast<u8>(byte) & 0x3f);
    char escape[16];
    std::snprintf(escape, sizeof escape, "\\u%04x", point);
    return "regexp_replace(" + text + ", " + literal(escape) + ", " + literal(to) + ", 'g')";
  }

  // Whether the text has a match of a pattern that is only characters and sets such as [^0-9].
  Text has(const Text& text, const Text& pattern) const {
    if (dialect_.engine == SqlDialect::sqlite) return "(" + text + " GLOB '*" + pattern + "*')";
    if (dialect_.engine == SqlDialect::postgresql) return "(" + text + " ~ '" + pattern + "')";
    return "regexp_matches(" + text + ", '" + pattern + "')";
  }

  Text as_double(const Text& text) const {
    return (dialect_.engine == SqlDialect::duckdb ? "TRY_CAST(" : "CAST(") + text +
           " AS DOUBLE PRECISION)";
  }

  // The number that one to nine digits spell, or NULL.
  Text whole(const Text& text) const {
    return choose("length(" + text + ") BETWEEN 1 AND 9 AND " + ltrim(text, kDigits) + " = ''",
                  as_double(text));
  }

  // The double that is nearest to digits with perhaps a point. SQLite's cast may miss it, but a
  // whole number divided by a power of ten cannot, as long as a double holds both exactly.
  Text decimal(const Text& text) const {
    if (dialect_.engine != SqlDialect::sqlite) return as_double(text);
    const Text digits = "CAST(" + replace(text, ".", "") + " AS INTEGER)";
    const Text places = "length(" + substr(ltrim(text, kDigits), 2) + ")";
    return choose(
        digits + " <= 9007199254740992 AND " + places + " <= 18",
        digits + " * 1.0 / CAST(substr('1000000000000000000', 1, 1 + " + places + ") AS INTEGER)");
  }

  Text with_plain_spaces(Text text) const {
    for (const std::string_view mark : kGroupMarks) {
      if (mark != " ") text = replace(text, mark, " ");
    }
    return text;
  }

  // The cell up to its last digit, or to a minus sign after that.
  Text without_unit(const Text& cell, const NumberFormat& format) {
    Text text = replace(cell, ")", "");
    for (const std::string_view minus : kMinusSigns) {
      if (minus != "-") text = replace(text, minus, "-");
    }
    if (format.unit.empty()) return text;
    text = keep(text);
    Text result = text;
    for (const std::string_view unit : {format.singular_unit(), std::string_view(format.unit)}) {
      const Text ending = "substr(" + text + ", 1 + length(" + text + ") - length(" +
                          literal(unit) + ")) = " + literal(unit);
      result = choose(ending, before(text, literal(unit)), result);
    }
    return result;
  }

  Text without_sign(const Text& signed_digits, const NumberFormat& format) {
    Text text = keep(ltrim("rtrim(" + with_plain_spaces(signed_digits) + ", ' -')", "'(+-'"));
    if (format.currency.empty()) return text;
    const Text currency = literal(format.currency), length = "length(" + currency + ")";
    return choose("substr(" + text + ", 1, " + length + ") = " + currency,
                  ltrim("substr(" + text + ", 1 + " + length + ")", "' (+-'"), text);
  }

  // With "_" between groups and "." before the decimals. A mark that the format lacks is spoiled.
  Text with_plain_marks(Text text, const NumberFormat& format) const {
    text = replace(replace(text, "_", "?"), " ", "_");
    if (format.decimal == '.') return replace(text, ",", "_");
    text = replace(text, ".", format.group == '.' ? "_" : "?");
    return format.decimal ? replace(text, ",", ".") : text;
  }

  Text has_good_groups(const Text& digits) const {
    Texts faults{has(digits, "[^0-9_.]")};
    for (const char* pattern : {"<_", "<0_", "[0-9][0-9][0-9][0-9]_", "_[^0-9]", "_[0-9][^0-9]",
                                "_[0-9][0-9][.>]", "_[0-9][0-9][0-9][0-9]"}) {
      faults.push_back(has("('<' || " + digits + " || '>')", pattern));
    }
    faults.push_back(has(substr(ltrim(digits, "'0123456789_'"), 2), "[^0-9]"));
    return has(digits, "[0-9]") + " AND length(" + digits + ") < 100 AND NOT (" +
           join(faults, " OR ") + ")";
  }

  // The days since 1970 of a date's three fields, or NULL. The last field of a month is empty.
  Text days_of(const Texts& fields) {
    const DateFormat format = DateFormat::named(input_.format).value();
    const Text &a = fields[0], &b = fields[1], &c = fields[2];
    const Text has_short_year = "length(" + c + ") = 2";
    const bool is_year_first = format.order == DateFormat::year_first && format.has_short_year;
    // The order of fields that are all digits, and do not start with a whole year.
    Text usual = format.order == DateFormat::month_first ? "'mdy'" : "'dmy'";
    if (format.order == DateFormat::either) usual = choose(whole(a) + " = " + whole(b), usual);
    if (format.names_month || format.order == DateFormat::year_first) usual = "NULL";
    const Text order = keep("CASE WHEN " + has(a, "[0-9][0-9][0-9][0-9]") + " THEN 'ymd' WHEN " +
                            c + " = '' THEN 'my' WHEN " + has(a, "[^0-9]") + " THEN 'mdy'" +
                            (is_year_first ? " WHEN " + has_short_year + " THEN 'ymd'" : "") +
                            " WHEN " + has(b, "[^0-9]") + " THEN 'dmy' ELSE " + usual + " END");
    const auto field = [&](const Text& ymd, const Text& dmy, const Text& mdy, const Text& my) {
      return keep("CASE " + order + " WHEN 'ymd' THEN " + ymd + " WHEN 'dmy' THEN " + dmy +
                  " WHEN 'mdy' THEN " + mdy + " WHEN 'my' THEN " + my + " END");
    };
    const Text y = field(a, c, c, choose("length(" + b + ") = 4", b)), m = field(b, b, a, a);
    const Text d = field(choose(c + " = ''", "'1'", c), a, b, "'1'");

    Text months = "CASE " + substr(m, 1, 3);
    for (const std::string_view name : kMonthNames)
      months +=
          " WHEN " + literal(name.substr(0, 3)) + " THEN " + std::to_string(month_named(name));
    const Text month = keep(months + " ELSE " + whole(m) + " END"), day = keep(whole(d));
    const Text century =
        choose(whole(y) + " + 1900 < " + std::to_string(kFirstShortYear), "2000", "1900");
    const Text year =
        keep(whole(y) + " + CASE length(" + y + ") WHEN 4 THEN 0 WHEN 2 THEN " + century + " END");
    const Text first = keep(first_day(year, month));
    const Text next = keep(first_day(year, "(" + month + " + 1)"));
    return keep(
        choose(month + " BETWEEN 1 AND 12 AND " + day + " BETWEEN 1 AND " + next + " - " + first,
               first + " + " + day + " - 1"));
  }

  // The days since 1970 at the start of a month from 1 to 13. Years are counted from March, which
  // puts the leap day last.
  static Text first_day(const Text& year, const Text& month) {
    const Text is_early = choose(month + " < 3", "1", "0");
    const Text years = "(" + year + " - " + is_early + ")";
    const Text months = "(" + month + " - 3 + 12 * " + is_early + ")";
    return "365 * " + years + " + floor(" + years + " / 4) - floor(" + years + " / 100) + floor(" +
           years + " / 400) + floor((153 * " + months + " + 2) / 5) - 719468";
  }

  // The whole seconds from midnight UTC and the fraction, of text such as "9:30:15.5 pm +01:00".
  std::pair<Text, Text> clock_of(const Text& clock) {
    const Text hour =
        keep(choose(clock + " = ''", "0", whole(before(clock, ltrim(clock, kDigits)))));
    Text rest = keep(ltrim(clock, kDigits));
    Texts sixtieths;
    while (sixtieths.size() < 2) {
      const Text has_field = substr(rest, 1, 1) + " = ':'";
      sixtieths.push_back(keep(choose(has_field, whole(substr(rest, 2, 2)), "0")));
      rest = keep(choose(has_field, substr(rest, 4), rest));
    }
    const Text decimals = ltrim(rest, "'.,'"), ending = ltrim(decimals, kDigits);
    const Text fraction =
        keep(as_double(substr(before(decimals, ending) + " || '000000000'", 1, 9)) + " / 1e9");
    rest = keep(replace(replace(replace(ending, " ", ""), ".", ""), ":", ""));
    const Text half = substr(rest, 1, 2), has_half = half + " IN ('am', 'pm')";
    const Text zone = keep(choose(has_half, substr(rest, 3), rest));
    const Text hours = choose(has_half,
                              choose(hour + " <= 12", choose(hour + " = 12", "0", hour) + " + " +
                                                          choose(half + " = 'pm'", "12", "0")),
                              hour);
    const auto zone_field = [&](size_t first) {
      return whole(substr(zone + " || '0000'", first, 2));
    };
    const Text offset = keep(
        choose(zone + " IN ('', 'z', 'utc', 'gmt')", "0",
               "CASE " + substr(zone, 1, 1) + " WHEN '+' THEN 1 WHEN '-' THEN -1 END * (3600 * " +
                   zone_field(2) + " + 60 * " + zone_field(4) + " + " + zone_field(6) + ")"));
    const Text &minute = sixtieths[0], &second = sixtieths[1];
    const Text own = keep(choose(hour + " <= 24 AND " + minute + " < 60 AND " + second + " <= 60",
                                 "3600 * " + hours + " + 60 * " + minute + " + " + second));
    if (input_.kind != Kind::date) return {keep(own + " - " + offset), fraction};
    // In a column of dates, a midnight with a zone is its date.
    return {keep(own + " - " + offset + " * " + choose(own + " + " + fraction + " = 0", "0", "1")),
            fraction};
  }

  const Feature& input_;
  const SqlDialect& dialect_;
  const SqlCells cells_;
  SqlStages& stages_;
  std::vector<SqlTerm> kept_;
};

}  // namespace

SqlTerm read_formatted_column(const Feature& input, RealIs real, const SqlDialect& dialect,
                              SqlStages& stages) {
  FormatReader reader(input, dialect, stages);
  return is_temporal(input.kind) ? reader.time() : reader.number(real);
}

}  // namespace vectorforge
