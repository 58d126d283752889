// Stops a build whose flags let the compiler change floating-point results. The core relies on NaN
// for missing values, on infinities, and on each operation being rounded as it is written.
#include <cfloat>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                    \
    (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0)
#error \
    "vectorforge needs exact IEEE arithmetic, or it would fit other models. Remove -ffast-math, \
-Ofast and their parts, such as -ffinite-math-only, from CXXFLAGS and from R's Makevars."
#elif FLT_EVAL_METHOD == 2
#error "vectorforge needs exact IEEE arithmetic, or it would fit other models. Remove -mfpmath=387."
#elif defined(__clang__) && (defined(__x86_64__) || __clang_major__ >= 17)
// Clang has no macros for most parts of -ffast-math, but it refuses this pragma under them. Its
// error shows the pragma's line, with the comment. Older versions lack it for other processors.
#pragma float_control(except, on)  // vectorforge needs exact IEEE arithmetic: remove -ffast-math
#endif
