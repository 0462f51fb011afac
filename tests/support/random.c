#include "support/random.h"

/* SplitMix64. */
uint32_t random_bits(rng *r)
{
    r->state += 0x9E3779B97F4A7C15U;
    uint64_t z = r->state;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

uint32_t random_below(rng *r, uint32_t end)
{
    return (uint32_t)((uint64_t)random_bits(r) * end >> 32);
}

bool one_in(rng *r, uint32_t count)
{
    return random_below(r, count) == 0;
}

double random_between(rng *r, double low, double high)
{
    return low + (high - low) * 0x1p-32 * random_bits(r);
}

double random_magnitude(rng *r, double low, double high)
{
    return exp(random_between(r, log(low), log(high)));
}

vec3 random_magnitudes(rng *r, double low, double high)
{
    const double x = random_magnitude(r, low, high);
    const double y = random_magnitude(r, low, high);
    return xyz(x, y, random_magnitude(r, low, high));
}

vec3 random_in_cube(rng *r, double half_size)
{
    const double x = random_between(r, -half_size, half_size);
    const double y = random_between(r, -half_size, half_size);
    return xyz(x, y, random_between(r, -half_size, half_size));
}

mat3 random_rotation(rng *r)
{
    const vec3 forward = random_in_cube(r, 1);
    return look_along(forward, random_in_cube(r, 1));
}
