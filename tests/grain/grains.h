/* Tests that run at each of the finer grains: at mesh tasks alone if MESH_TASKS is defined, and
 * otherwise at the two that every device has. */
#ifndef WINNOW_TESTS_GRAIN_GRAINS_H
#define WINNOW_TESTS_GRAIN_GRAINS_H

#include "support/fixture.h"

#ifdef MESH_TASKS
static const wn_grain GRAINS[] = {WN_GRAIN_MESH_TASKS};
#else
static const wn_grain GRAINS[] = {WN_GRAIN_MESHLETS, WN_GRAIN_TRIANGLES};
#endif

static inline void skip_without_grains(const fixture *f)
{
    if (*GRAINS == WN_GRAIN_MESH_TASKS &&
        !(wn_context_features(f->context) & WN_FEATURE_MESH_SHADER)) {
        skip();
    }
}

/* Heads a test whose body has `f` and `grain`. */
#define AT_EACH_GRAIN(name)                                                                        \
    static void name##_at(fixture *f, wn_grain grain);                                             \
    static void name(void **state)                                                                 \
    {                                                                                              \
        skip_without_grains(*state);                                                               \
        for (uint32_t i = 0; i < LENGTH(GRAINS); i++) {                                            \
            name##_at(*state, GRAINS[i]);                                                          \
        }                                                                                          \
    }                                                                                              \
    static void name##_at(fixture *f, wn_grain grain)

#endif
