// The parts of a date or a time, in UTC and the Gregorian calendar.
#pragma once

#include "../support/basics.hpp"

namespace vectorforge {

// The hour has a fraction, Monday is weekday 1, and the others count from 1 too.
enum class CalendarPart { hour, weekday, day, month, day_of_year };

inline constexpr double kSecondsInDay = 86400;

// `Number` is double, or a value of an exported program, so that both take the same steps. A
// missing or infinite time has missing parts.
template <class Number>
Number calendar_part(CalendarPart part, Number seconds) {
  using std::floor;
  const auto remainder = [](Number whole, double by) { return whole - floor(whole / by) * by; };
  if (part == CalendarPart::hour) return remainder(seconds, kSecondsInDay) / 3600;
  const Number days = floor(seconds / kSecondsInDay);
  if (part == CalendarPart::weekday) return remainder(days + 3, 7) + 1;

  // The calendar repeats after 400 years. Here they begin in March, so a leap day ends its year.
  const auto days_before = [](Number years) {
    return years * 365 + floor(years / 4) - floor(years / 100) + floor(years / 400);
  };
  const Number day = remainder(days + 719468, 146097);
  const Number year =
      floor((day - floor(day / 1460) + floor(day / 36524) - floor(day / 146096)) / 365);
  const Number since_march = day - days_before(year), month = floor((since_march * 5 + 2) / 153);
  if (part == CalendarPart::day) return since_march - floor((month * 153 + 2) / 5) + 1;
  if (part == CalendarPart::month) return remainder(month + 2, 12) + 1;
  // From March, the next January is month 10, and begins on day 306.
  return day - days_before(year + floor(month / 10) - 1) - 305;
}

}  // namespace vectorforge
