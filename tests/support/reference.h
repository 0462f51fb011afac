/* What a view must keep, what it must drop and at which LODs, worked out in float64. */
#ifndef WINNOW_TESTS_SUPPORT_REFERENCE_H
#define WINNOW_TESTS_SUPPORT_REFERENCE_H

#include "support/world.h"

/* In order, so that the least of several verdicts is the one that holds. */
typedef enum verdict { NEVER, EITHER, ALWAYS } verdict;

typedef struct expected_instance {
    const world_mesh *mesh;
    verdict kept;
    verdict mirrored;
    uint32_t finest_lod, coarsest_lod;
    bool two_sided;
    bool receives_shadows;
} expected_instance;

/* A snapshot: it stays true of its frame while the world moves on. */
typedef struct expectation {
    fixture *fixture;
    wn_view_desc view;
    expected_instance *instances; /* By wn_instance_index. */
    uint32_t index_count;
    uint32_t live_count;
} expectation;

expectation reference_cull(const world *w, const wn_view_desc *view, const wn_camera *camera);

#endif
