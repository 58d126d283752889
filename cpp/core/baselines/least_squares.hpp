// Linear and ridge regression, on the host's LAPACK.
#pragma once

#include "logistic.hpp"

namespace vectorforge {

// The matrix Z and the vector y stay with the host. This finds an operation on them by its name:
//
//   normal_equations  the columns of Z'Z, and then Z'y. It takes an empty vector
//   eigen             as in DesignMatrix
//   decompose         S and then U'y, of the thin SVD U S V' of Z. Each column is first multiplied
//                     by its number in the vector, unless that is empty. The host keeps V
//   combine           V v, for each vector v
//   replace           makes the last vector the new y, and the others the columns of the new Z
//   solve             the shortest b that minimizes |y - Z b|. It takes one number: the share of
//   the
//                     largest singular value at or below which others count as 0
using FindOperation = std::function<HostOperation(const char* name)>;

// The shortest b that minimizes |y - Z b|^2 + penalty |b / sd|^2, where Z is standardized.
Numbers fit_least_squares(const FindOperation& host, size_t rows, const Numbers& sd,
                          double penalty);

}  // namespace vectorforge
