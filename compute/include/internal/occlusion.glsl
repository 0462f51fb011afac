// Tests boxes and spheres against a depth pyramid.
#ifndef WINNOW_INTERNAL_OCCLUSION_GLSL
#define WINNOW_INTERNAL_OCCLUSION_GLSL

#include "internal/bounds.glsl"
#include "internal/pyramid.glsl"

shared WnPyramid pyramids[WN_EYES];

// A rectangle is read at the finest level where it is about 2^this texels across.
const int FOOTPRINT_BITS = 3;

// Whether all of the pixels from `first` to `last` are nearer than `nearness`.
bool covered(uint eye, uvec2 first, uvec2 last, float nearness)
{
    uint span = max(last.x - first.x, last.y - first.y);
    uint level = min(uint(max(findMSB(span) + 1 - FOOTPRINT_BITS, 0)), pyramids[eye].top_level);
    first >>= level;
    last >>= level;
    WnWords texels = pyramids[eye].texels;
    uint pitch = pyramids[eye].pitch;
    uint start = level_start(pitch, pyramids[eye].rows, pyramids[eye].summit, level);

    // In blocks, so that several loads are in flight and a visible box still leaves early.
    const uint BLOCK = 3;
    for (uvec2 at = first; at.y <= last.y;) {
        float least = 3e38;
        [[unroll]] for (uint i = 0; i < BLOCK * BLOCK; i++) {
            uvec2 texel = min(at + uvec2(i % BLOCK, i / BLOCK), last);
            least = min(least, uintBitsToFloat(texels.at[start + texel.y * pitch + texel.x]));
        }
        if (!(least > nearness)) {
            return false;
        }
        at = at.x + BLOCK <= last.x ? uvec2(at.x + BLOCK, at.y) : uvec2(first.x, at.y + BLOCK);
    }
    return true;
}

mat3x4 linear_to_screen(uint eye)
{
    return mat3x4(pyramids[eye].to_screen[0], pyramids[eye].to_screen[1], pyramids[eye].to_screen[2]);
}

// Whether nothing is in front of the point, once it is clamped into the view. One load then keeps
// the box around it, which is always safe.
bool point_shows(uint eye, vec3 point)
{
    vec4 clip = linear_to_screen(eye) * point + pyramids[eye].to_screen[3];
    vec3 screen = clip.xyz / max(clip.w, 1e-18);
    vec2 last = vec2(pyramids[eye].last_x, pyramids[eye].last_y);
    uvec2 pixel = min(uvec2(clamp(screen.xy + 0.5, vec2(0), last)), uvec2(last));
    float stored = uintBitsToFloat(pyramids[eye].texels.at[pixel.y * pyramids[eye].pitch + pixel.x]);
    return stored <= max(screen.z, pyramids[eye].farthest);
}

bool is_on_screen(uint eye, vec3 point)
{
    vec4 clip = linear_to_screen(eye) * point + pyramids[eye].to_screen[3];
    return min(clip.x, clip.y) >= 0 && clip.x <= pyramids[eye].last_x * clip.w &&
           clip.y <= pyramids[eye].last_y * clip.w;
}

// `low` and `high` bound something on the screen, but for `error` in its clip coordinates.
bool bounds_hidden_from(uint eye, vec3 low, vec3 high, vec4 error, float least_w)
{
    vec3 slack = screen_error(error, low, high, least_w) +
                 vec3(vec2(pyramids[eye].spread), pyramids[eye].depth_margin);
    if (!(sum_of(slack) < 1e30)) {
        return false;
    }
    vec2 first = max(ceil(low.xy - slack.xy), 0);
    vec2 last = min(floor(high.xy + slack.xy), vec2(pyramids[eye].last_x, pyramids[eye].last_y));
    return first.x > last.x || first.y > last.y ||
           covered(eye, uvec2(first), uvec2(last), high.z + slack.z);
}

// True only if nothing inside the box could change a sample: it is behind them all, or between.
bool hidden_from(uint eye, Box box)
{
    mat3x4 linear = linear_to_screen(eye);
    vec4 centre = linear * box.centre + pyramids[eye].to_screen[3];
    mat3x4 axes = linear * box.axes;
    float uncertain = reach_of(box) + sum_of(box.error) / WN_ROUNDING;
    vec4 error = pyramids[eye].error_per_unit * uncertain + pyramids[eye].error_at_origin;
    float least_w = centre.w - abs(axes[0].w) - abs(axes[1].w) - abs(axes[2].w) - error.w;
    if (!(least_w > 1e-18)) {
        return false; // It reaches round the eye.
    }

    vec3 low = vec3(3e38);
    vec3 high = vec3(-3e38);
    [[unroll]] for (uint corner = 0; corner < 8; corner++) {
        vec4 clip = centre + axes * (vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - 1);
        vec3 screen = clip.xyz * (1 / clip.w);
        low = min(low, screen);
        high = max(high, screen);
    }
    return bounds_hidden_from(eye, low, high, error, least_w);
}

// Likewise for a sphere, which is in no need of the corners around it.
bool sphere_hidden_from(uint eye, vec3 centre, float radius)
{
    mat3x4 linear = linear_to_screen(eye);
    vec4 clip = linear * centre + pyramids[eye].to_screen[3];
    vec4 error = pyramids[eye].error_per_unit * reach_of(vec4(centre, radius)) + pyramids[eye].error_at_origin;
    float least_w = least_w_of(linear, clip, radius) - error.w;
    vec3 low, high;
    project_sphere(linear, clip, radius, least_w, low, high);
    return least_w > 1e-18 && bounds_hidden_from(eye, low, high, error, least_w);
}

#endif
