// How the fit saw a column that PostgreSQL holds in single precision.
//
// A driver that reads text gives the real 0.1 as the double 0.1, and one that reads bits gives
// 0.10000000149. A threshold can lie between the two, so the query must read it as the fit did.
#pragma once

#include "program.hpp"

namespace vectorforge {

enum class RealIs { widened, decimal, unknown };

// For each input. The numbers that it is compared with tell: those that came from widened floats
// end in zero bits. An input that is only computed with is `unknown`.
std::vector<RealIs> readings_of_reals(const Program& program);

}  // namespace vectorforge
