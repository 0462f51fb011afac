// Tests against a camera. Positions are relative to the scene's origin.
#ifndef WINNOW_INTERNAL_FRUSTUM_GLSL
#define WINNOW_INTERNAL_FRUSTUM_GLSL

#include "internal/bounds.glsl"
#include "internal/cull.h"

// How far inside plane `p` a point is. `reach` bounds how far the shape gets from the origin.
float clearance(WnFrustum frustum, int p, vec3 point, float reach)
{
    return dot(frustum.planes[p].xyz, point) + frustum.planes[p].w + frustum.slack[p] * reach;
}

// `distance` is from the eye to the nearest point of the bounds.
bool near_and_large_enough(WnFrustum frustum, float distance, float radius)
{
    return distance <= frustum.draw_distance &&
           radius >= frustum.size_scale * (frustum.orthographic != 0 ? 1 : distance);
}

// False only when every instance below would be rejected, so the tree's shape never shows.
bool node_visible(WnFrustum frustum, WnNode node, vec3 centre)
{
    float reach = sum_of(abs(centre) + node.extent);
    float worst = 0;
    [[unroll]] for (int p = 0; p < WN_PLANES; p++) {
        float radius = dot(abs(frustum.planes[p].xyz), node.extent);
        worst = min(worst, clearance(frustum, p, centre, reach) + radius);
    }
    // A slender instance's sphere can reach out of the node, though its centre cannot.
    float distance = length(max(abs(centre - frustum.eye) - node.extent, 0));
    distance = distance * (1 - 16 * EPSILON) - node.largest_radius - 16 * EPSILON * reach;
    return (node.layers & frustum.layers) != 0 && worst >= 0 &&
           near_and_large_enough(frustum, distance, node.largest_radius);
}

// The least clearance of the sphere's centre: outside below -radius, wholly inside above radius.
float sphere_clearance(WnFrustum frustum, vec3 centre, float radius)
{
    float reach = sum_of(abs(centre)) + 2 * radius;
    float worst = clearance(frustum, 0, centre, reach);
    [[unroll]] for (int p = 1; p < WN_PLANES; p++) {
        worst = min(worst, clearance(frustum, p, centre, reach));
    }
    return worst;
}

bool box_visible(WnFrustum frustum, Box box)
{
    float reach = sum_of(abs(box.centre) + absolute(box.axes) * vec3(1));
    float worst = 0;
    [[unroll]] for (int p = 0; p < WN_PLANES; p++) {
        float radius = sum_of(abs(frustum.planes[p].xyz * box.axes));
        worst = min(worst, clearance(frustum, p, box.centre, reach) + radius);
    }
    return worst >= -sum_of(box.error);
}

// The coarsest LOD whose error is tolerable. Inside the sphere, the finest.
uint choose_lod(WnFrustum frustum, WnMeshLods lods, float distance, float radius)
{
    float bias = exp2((float(bias_of(radius)) - WN_BIAS_ZERO) / WN_BIAS_STEPS);
    float room = frustum.orthographic != 0 ? 1 : distance;
    float tolerance = min(room * bias / (radius * frustum.lod_scale), 1e38);
    uvec4 tolerable = uvec4(lessThan(lods.errors_1_to_4, vec4(tolerance))) +
                      uvec4(lessThan(lods.errors_5_to_7, vec3(tolerance)), 0);
    return frustum.lod_scale > 0 ? tolerable.x + tolerable.y + tolerable.z + tolerable.w : 0;
}

#endif
