/* Seeded random numbers: SplitMix64, by Steele, Lea and Flood.
 *
 * C leaves the order of a call's arguments and of an initialiser's members open, so draw each
 * number in a statement of its own, or scenes will differ between compilers. */
#ifndef WINNOW_TOOLS_RANDOM_H
#define WINNOW_TOOLS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state; /* Any value is a good seed. */
} rng;

static inline uint32_t random_bits(rng *r)
{
    uint64_t z = r->state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

static inline uint32_t random_below(rng *r, uint32_t bound)
{
    return (uint32_t)((uint64_t)random_bits(r) * bound >> 32);
}

static inline float random_between(rng *r, float low, float high)
{
    return low + (high - low) * ((float)(random_bits(r) >> 8) * 0x1p-24F);
}

static inline bool random_chance(rng *r, float probability)
{
    return random_between(r, 0, 1) < probability;
}

#endif
