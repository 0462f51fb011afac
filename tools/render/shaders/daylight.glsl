// A clear afternoon, in linear colour with +Y up.
#include "sun.h"

const vec3 TO_SUN = normalize(vec3(TOWARDS_SUN));
const vec3 SUNLIGHT = vec3(1.00, 0.88, 0.70);
const vec3 SKYLIGHT = vec3(0.31, 0.39, 0.53);
const vec3 GROUNDLIGHT = vec3(0.17, 0.15, 0.13);

const vec3 ZENITH = vec3(0.13, 0.31, 0.70);
const vec3 HORIZON = vec3(0.70, 0.78, 0.86);
const vec3 NADIR = vec3(0.24, 0.29, 0.37);

vec3 sky(vec3 ray)
{
    vec3 colour = mix(ray.y > 0.0 ? ZENITH : NADIR, HORIZON, exp(-3.5 * abs(ray.y)));
    float glow = pow(max(dot(ray, TO_SUN), 0.0), 12.0);
    return colour + 0.25 * glow * SUNLIGHT;
}

vec3 light_on(vec3 normal, float sunshine)
{
    // Light from the sky's bright side keeps walls in shade from all looking alike.
    float skyward = 0.5 + 0.4 * normal.y + 0.15 * normal.x;
    float sunward = max(dot(normal, TO_SUN), 0.0);
    return mix(GROUNDLIGHT, SKYLIGHT, skyward) + SUNLIGHT * sunward * sunshine;
}

// Leaves colours alone up to the knee, then eases towards white where they would have clipped.
vec3 roll_off(vec3 colour)
{
    const float KNEE = 0.6;
    vec3 excess = max(colour - KNEE, 0.0);
    return min(colour, KNEE) + excess / (1.0 + excess / (1.0 - KNEE));
}
