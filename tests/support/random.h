/* Seeded random numbers. C leaves the order of arguments and initialisers to the compiler, so draw
 * one number a statement, and a seed means the same everywhere. */
#ifndef WINNOW_TESTS_SUPPORT_RANDOM_H
#define WINNOW_TESTS_SUPPORT_RANDOM_H

#include "support/maths.h"

typedef struct rng {
    uint64_t state; /* Any value is a good seed. */
} rng;

uint32_t random_bits(rng *r);
uint32_t random_below(rng *r, uint32_t end);
bool one_in(rng *r, uint32_t count);
double random_between(rng *r, double low, double high);

/* Uniform in the logarithm, for sizes that span orders of magnitude. */
double random_magnitude(rng *r, double low, double high);
vec3 random_magnitudes(rng *r, double low, double high);

vec3 random_in_cube(rng *r, double half_size);
mat3 random_rotation(rng *r);

#endif
