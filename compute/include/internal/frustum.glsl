// Tests against a camera. Positions are relative to the scene's origin.
#ifndef WINNOW_INTERNAL_FRUSTUM_GLSL
#define WINNOW_INTERNAL_FRUSTUM_GLSL

#include "internal/bounds.glsl"
#include "internal/cull.h"

// Shared, since thirty registers for the planes would halve the threads in flight.
shared WnFrustum frustum;

// How far inside plane `p` a point is.
float clearance(uint p, vec3 point)
{
    return dot(frustum.planes[p].xyz, point) + frustum.planes[p].w;
}

// `distance` is from the eye to the nearest point of the bounds.
bool near_and_large_enough(float distance, float radius)
{
    return distance <= frustum.draw_distance &&
           radius >= frustum.size_scale * (frustum.orthographic != 0 ? 1 : distance);
}

// False only when every instance below would be rejected, so the tree's shape never shows.
// `inside` tells that no plane can reject any of them.
bool node_visible(WnNode node, vec3 centre, out bool inside)
{
    float reach = sum_of(abs(centre) + node.extent);
    float best_corner = 0;
    float worst_corner = 0;
    for (uint p = 0; p < frustum.plane_count && best_corner >= 0; p++) {
        float radius = dot(abs(frustum.planes[p].xyz), node.extent);
        best_corner = min(best_corner, clearance(p, centre) + radius + frustum.slack[p] * reach);
        worst_corner = min(worst_corner, clearance(p, centre) - radius);
    }
    inside = worst_corner >= 0;
    // A slender instance's sphere can reach out of the node, though its centre cannot.
    float distance = length(max(abs(centre - frustum.eye) - node.extent, 0));
    distance = distance * (1 - 16 * EPSILON) - node.largest_radius - 16 * EPSILON * reach;
    return (node.layers & frustum.layers) != 0 && best_corner >= 0 &&
           near_and_large_enough(distance, node.largest_radius);
}

// How far the sphere's centre is outside the frustum's planes, or 0 if it is inside.
float distance_outside(vec3 centre, float radius)
{
    float reach = sum_of(abs(centre)) + 2 * radius;
    float worst = 0;
    for (uint p = 0; p < frustum.plane_count && worst >= -radius; p++) {
        worst = min(worst, clearance(p, centre) + frustum.slack[p] * reach);
    }
    return -worst;
}

bool box_visible(Box box)
{
    float reach = sum_of(abs(box.centre) + absolute(box.axes) * vec3(1));
    for (uint p = 0; p < frustum.plane_count; p++) {
        float radius = sum_of(abs(frustum.planes[p].xyz * box.axes));
        if (clearance(p, box.centre) + radius + frustum.slack[p] * reach < -sum_of(box.error)) {
            return false;
        }
    }
    return true;
}

// The coarsest LOD whose error is tolerable. Inside the sphere, the finest.
uint choose_lod(WnMeshLods lods, float distance, float radius)
{
    float bias = exp2((float(bias_of(radius)) - WN_BIAS_ZERO) / WN_BIAS_STEPS);
    float room = frustum.orthographic != 0 ? 1 : distance;
    float tolerance = min(room * bias * frustum.lod_scale / radius, 1e38);
    uvec4 tolerable = uvec4(lessThan(lods.errors_1_to_4, vec4(tolerance))) +
                      uvec4(lessThan(lods.errors_5_to_7, vec3(tolerance)), 0);
    return tolerable.x + tolerable.y + tolerable.z + tolerable.w;
}

#endif
