// The optimizer of logistic and softmax regression.
#pragma once

#include "../support/record.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// A matrix operation that the host runs on its own BLAS or LAPACK. It takes `count` vectors of one
// length, laid one after another, and returns its results in the same layout.
using HostOperation = std::function<Numbers(const Numbers& vectors, size_t count)>;

// The design matrix X, which stays with the host. It includes the intercept's column, and it is
// whitened: X'X / rows is the identity.
struct DesignMatrix {
  size_t columns = 0;
  // X v, for each vector v.
  HostOperation times;
  // X' v, for each vector v.
  HostOperation transposed_times;
  // For each vector v, the Gram matrix A'A, where A is X with each row i multiplied by v[i].
  HostOperation scaled_grams;
  // The eigenvalues of the symmetric matrix that the vectors form, and then each one's eigenvector.
  HostOperation eigen;
};

// Minimizes the mean log loss. `targets` has each row's class, from 0 to `classes` - 1.
//
// Returns "coefficients": for each class but the first, a coefficient for each column, which give
// the log odds of that class against the first. If the fit did not converge within `max_steps`,
// there is also a "warning" for the user.
Record fit_logistic(const DesignMatrix& design, const Numbers& targets, size_t classes,
                    const Runtime& runtime, size_t max_steps = 500);

}  // namespace vectorforge
