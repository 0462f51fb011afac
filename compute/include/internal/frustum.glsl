// Tests against a view's frusta and criteria. Positions are relative to the scene's origin.
#ifndef WINNOW_INTERNAL_FRUSTUM_GLSL
#define WINNOW_INTERNAL_FRUSTUM_GLSL

#include "internal/bounds.glsl"
#include "internal/cull.h"

// Shared, since thirty registers for the planes would halve the threads in flight.
shared WnFrustum frusta[WN_EYES + 1];
shared WnCriteria criteria;

const uint PREVIOUS = WN_EYES;

// How far inside plane `p` of frustum `f` a point is.
float clearance(uint f, uint p, vec3 point)
{
    return dot(frusta[f].planes[p].xyz, point) + frusta[f].planes[p].w;
}

// `inside` tells that no plane can reject anything whose centre is in the box.
bool aligned_box_in_frustum(uint f, vec3 centre, vec3 extent, out bool inside)
{
    float reach = sum_of(abs(centre) + extent);
    float best_corner = 0;
    float worst_corner = 0;
    for (uint p = 0; p < frusta[f].plane_count && best_corner >= 0; p++) {
        float radius = dot(abs(frusta[f].planes[p].xyz), extent);
        best_corner = min(best_corner, clearance(f, p, centre) + radius + frusta[f].slack[p] * reach);
        worst_corner = min(worst_corner, clearance(f, p, centre) - radius);
    }
    inside = worst_corner >= 0;
    return best_corner >= 0;
}

// How far the sphere's centre is outside the frustum's planes, or 0 if it is inside.
float distance_outside(uint f, vec3 centre, float radius)
{
    float reach = reach_of(vec4(centre, radius));
    float worst = 0;
    for (uint p = 0; p < frusta[f].plane_count && worst >= -radius; p++) {
        worst = min(worst, clearance(f, p, centre) + frusta[f].slack[p] * reach);
    }
    return -worst;
}

// `inside` tells that no plane can reject any part of it.
bool sphere_in_frustum(uint f, vec3 centre, float radius, out bool inside)
{
    float reach = reach_of(vec4(centre, radius));
    float least = radius;
    for (uint p = 0; p < frusta[f].plane_count; p++) {
        least = min(least, clearance(f, p, centre) + frusta[f].slack[p] * reach);
    }
    inside = least >= radius;
    return !(least < -radius);
}

bool box_in_frustum(uint f, Box box)
{
    float reach = reach_of(box);
    for (uint p = 0; p < frusta[f].plane_count; p++) {
        float radius = sum_of(abs(frusta[f].planes[p].xyz * box.axes));
        if (clearance(f, p, box.centre) + radius + frusta[f].slack[p] * reach < -sum_of(box.error)) {
            return false;
        }
    }
    return true;
}

// From the eye to the nearest point of a sphere. Precise, so that every variant picks the same LOD.
float distance_to(vec3 centre, float radius)
{
    precise vec3 square = (centre - criteria.eye) * (centre - criteria.eye);
    precise float distance = sqrt(square.x + square.y + square.z) - radius;
    return distance;
}

// What apparent sizes are divided by.
float foreshortening(float distance)
{
    return criteria.orthographic != 0 ? 1 : distance;
}

bool near_and_large_enough(float distance, float radius)
{
    return distance <= criteria.draw_distance &&
           radius >= criteria.size_scale * foreshortening(distance);
}

// What an instance's error may be multiplied by. Its radius holds that.
float lod_bias_of(float radius)
{
    return exp2((float(bias_of(radius)) - WN_BIAS_ZERO) / WN_BIAS_STEPS);
}

// The coarsest LOD whose error is tolerable. Inside the sphere, the finest.
uint choose_lod(WnMeshLods lods, float distance, float radius)
{
    float bias = lod_bias_of(radius);
    precise float tolerance = min(foreshortening(distance) * bias * criteria.lod_scale / radius, 1e38);
    uvec4 tolerable = uvec4(lessThan(lods.errors_1_to_4, vec4(tolerance))) +
                      uvec4(lessThan(lods.errors_5_to_7, vec3(tolerance)), 0);
    return tolerable.x + tolerable.y + tolerable.z + tolerable.w;
}

#endif
