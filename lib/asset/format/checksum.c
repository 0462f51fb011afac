/* Yann Collet's XXH64 with seed 0: as fast as memory in plain C, and in every language's library,
 * for those who write their own reader. */
#include "asset/format/checksum.h"

#include <string.h>

#define PRIME_1 0x9E3779B185EBCA87ULL
#define PRIME_2 0xC2B2AE3D27D4EB4FULL
#define PRIME_3 0x165667B19E3779F9ULL
#define PRIME_4 0x85EBCA77C2B2AE63ULL
#define PRIME_5 0x27D4EB2F165667C5ULL

enum { STRIPE = 32 };

static uint64_t rotated(uint64_t value, int bits)
{
    return value << bits | value >> (64 - bits);
}

static uint64_t word_at(const uint8_t *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

static uint64_t absorb(uint64_t lane, uint64_t word)
{
    return rotated(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(const uint8_t *at, const uint8_t *end)
{
    uint64_t lanes[4] = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1};
    for (; at < end; at += STRIPE) {
        lanes[0] = absorb(lanes[0], word_at(at, 8));
        lanes[1] = absorb(lanes[1], word_at(at + 8, 8));
        lanes[2] = absorb(lanes[2], word_at(at + 16, 8));
        lanes[3] = absorb(lanes[3], word_at(at + 24, 8));
    }
    uint64_t hash =
        rotated(lanes[0], 1) + rotated(lanes[1], 7) + rotated(lanes[2], 12) + rotated(lanes[3], 18);
    for (int i = 0; i < 4; i++) {
        hash = (hash ^ absorb(0, lanes[i])) * PRIME_1 + PRIME_4;
    }
    return hash;
}

uint64_t wn_xxh64(const void *data, size_t size)
{
    const uint8_t *end = (const uint8_t *)data + size;
    const uint8_t *at = end - size % STRIPE;
    uint64_t hash = (size >= STRIPE ? hash_stripes(data, at) : PRIME_5) + size;
    for (; end - at >= 8; at += 8) {
        hash = rotated(hash ^ absorb(0, word_at(at, 8)), 27) * PRIME_1 + PRIME_4;
    }
    for (; end - at >= 4; at += 4) {
        hash = rotated(hash ^ word_at(at, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    }
    for (; at < end; at++) {
        hash = rotated(hash ^ *at * PRIME_5, 11) * PRIME_1;
    }
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
