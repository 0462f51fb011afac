/* Checks instance ids. They come in any order, and fetching their records would be half the cost of
 * a move. So one that has passed leaves a byte, in a table small enough to stay in the cache. */
#include "scene/scene.h"

#include <inttypes.h>

enum { MOST_DOUBTS = 128 };

wn_result wn_refuse_id(const wn_scene *scene, const wn_instance_id *ids, uint32_t i)
{
    return WN_FAIL(&scene->context->host, WN_ERROR_STALE_ID,
                   "ids[%u] (0x%" PRIx64 ") must be a live instance of this scene", i, ids[i]);
}

wn_result wn_check_id_count(const wn_scene *scene, const wn_instance_id *ids, uint32_t count)
{
    const wn_host *host = &scene->context->host;
    WN_REQUIRE(host, ids || count == 0, "ids must not be null");
    WN_CHECK(host, count <= WN_MAX_INSTANCES, WN_ERROR_LIMIT,
             "count (%u) must not pass WN_MAX_INSTANCES", count);
    return WN_OK;
}

static bool is_vouched_for(const wn_scene *scene, wn_instance_id id)
{
    const uint32_t index = wn_instance_index(id);
    const uint32_t generation = wn_generation_of(scene, id);
    return index < scene->index_count && generation != 0 && scene->vouched[index] == generation;
}

static void vouch_for(wn_scene *scene, wn_instance_id id)
{
    const uint32_t generation = wn_generation_of(scene, id);
    scene->vouched[wn_instance_index(id)] = generation <= UINT8_MAX ? (uint8_t)generation : 0;
}

wn_result wn_check_ids(wn_scene *scene, const wn_instance_id *ids, uint32_t count)
{
    WN_TRY(wn_check_id_count(scene, ids, count));
    WN_TRY(WN_RESERVE_ZEROED(&scene->context->host, scene->vouched, scene->vouched_capacity,
                             count > 0 ? scene->index_count : 0));
    for (uint32_t i = 0; i < count;) {
        uint32_t doubtful[MOST_DOUBTS];
        uint32_t doubts = 0;
        for (; i < count && doubts < MOST_DOUBTS; i++) {
            wn_prefetch(scene->vouched, wn_instance_index(wn_id_ahead(ids, i, count)));
            if (!is_vouched_for(scene, ids[i])) {
                wn_prefetch_instance(scene, ids[i]);
                doubtful[doubts++] = i;
            }
        }
        for (uint32_t d = 0; d < doubts; d++) {
            if (!wn_is_live(scene, ids[doubtful[d]])) {
                return wn_refuse_id(scene, ids, doubtful[d]);
            }
            vouch_for(scene, ids[doubtful[d]]);
        }
    }
    return WN_OK;
}
