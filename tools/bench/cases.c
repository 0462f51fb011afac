/* Every case. The sizes in software keep a default run to about a minute on two cores. */
#include "bench/case.h"

enum { K = 1 << 10, M = 1 << 20, CLOUD_BYTES = 200, CITY_BYTES = 110 };

/* clang-format off */
const bench_case cases[] = {
    {"cloud-1m", "2^20 instances, far plane at 200",
     run_cloud, M, CLOUD_BYTES, .in_software = M, .charted = true, .meshes = 1},
    {"cloud-16m", "2^24 instances, as many in view",
     run_cloud, 16 * M, CLOUD_BYTES, .charted = true, .meshes = 1},
    {"cloud-16m-far", "the same with no far plane",
     run_cloud, 16 * M, CLOUD_BYTES, .meshes = 1, .no_far_plane = true},
    {"cloud-16m-far-mixed", "the same over 1,024 meshes",
     run_cloud, 16 * M, CLOUD_BYTES, .in_software = 256 * K, .meshes = 1024, .no_far_plane = true},
    {"worst-all-visible", "cloud-1m from outside, all in view",
     run_cloud, M, CLOUD_BYTES, .meshes = 1, .no_far_plane = true, .reshape = make_all_visible},
    {"worst-one-point", "cloud-1m with every instance in one place",
     run_cloud, M, CLOUD_BYTES, .meshes = 1, .reshape = make_one_point},
    {"worst-few-huge", "cloud-1m, 64 of them huge and the rest tiny",
     run_cloud, M, CLOUD_BYTES, .meshes = 1, .reshape = make_a_few_huge},
    {"worst-100k-meshes", "cloud-1m over 100,000 meshes",
     run_cloud, M, CLOUD_BYTES, .meshes = 100000},
    {"worst-256-batches", "cloud-1m over 256 meshes, each in a batch of its own",
     run_cloud, M, CLOUD_BYTES, .meshes = 256, .reshape = make_a_batch_a_mesh},
    {"worst-1k", "a cloud of only 1,000 instances",
     run_cloud, 1000, CLOUD_BYTES, .in_software = 1000, .meshes = 1},
    {"pyramid-1080p", "a depth pyramid, on a warm cache",
     run_pyramid, 1, CLOUD_BYTES, .in_software = 1, .meshes = 1},
    {"frame-1m", "cloud-1m: early cull, pyramid, late cull",
     run_cloud_frame, M, CLOUD_BYTES, .in_software = M, .meshes = 1},
    {"frame-16m", "the same for cloud-16m",
     run_cloud_frame, 16 * M, CLOUD_BYTES, .charted = true, .meshes = 1},
    {"sort-100k", "100,000 of cloud-1m back to front, against unsorted",
     run_sorted, M, CLOUD_BYTES, .in_software = 64 * K, .meshes = 1},
    {"views-5", "a camera and four cascades, against five calls",
     run_views, 4 * M, 3 * CITY_BYTES, .in_software = 64 * K, .charted = true},
    {"city-street", "whole frames, against frustum culling",
     run_street, 4 * M, 2 * CITY_BYTES, .in_software = 0},
    {"city-cut", "the worst frame after a cut, against a steady one",
     run_cuts, 4 * M, CITY_BYTES, .in_software = 0},
    {"meshlets-16m", "4,096 statues of 4,096 meshlets, all in the frustum",
     run_meshlets, 4 * K, 200 * K, .in_software = 0},
    {"triangles-64m", "256 statues of 2^18 triangles, all tested",
     run_triangles, 256, 5 * M, .in_software = 0},
    {"statues", "whole frames without LODs, triangles against occlusion",
     run_statues, 1000, 64 * K, .in_software = 0},
    {"statues-1m", "the culls of 2^20 dense statues, cuts against whole LODs",
     run_dense_statues, M, 2 * CITY_BYTES, .in_software = 0},
    {"terrain-10m", "whole frames on 10 million triangles, likewise",
     run_terrain, 10000000, 100, .in_software = 0},
    {"append-16m", "2^24 threads, of which half append",
     run_append, 16 * M, 16, .in_software = M},
    {"append-16m-workgroup", "the same, by workgroup",
     run_workgroup_append, 16 * M, 16, .in_software = M},
    {"multi-draw-10k", "10,000 draws in one call",
     run_multi_draw, 10000, 32, .in_software = 10000},
    {"queued-draw-10k", "10,000 draws through a queue",
     run_queued_draws, 10000, 256, .in_software = 10000},
};
/* clang-format on */

const size_t case_count = COUNT_OF(cases);
_Static_assert(COUNT_OF(cases) <= MOST_CASES, "raise MOST_CASES");
