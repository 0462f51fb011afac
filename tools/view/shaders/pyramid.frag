#version 460

#include "values.h"
#include "winnow/draw.glsl"

layout(location = 0) in vec2 uv;

layout(location = 0) out vec4 colour;

const vec3 OPEN = vec3(0.01, 0.04, 0.14); // Where nothing can be hidden.

void main()
{
    PanelValues panel = wn_properties(PanelValues);
    uvec2 size = uvec2(panel.width, panel.height);
    uvec2 texel = min(uvec2(uv * size), size - 1) >> panel.level;
    float depth = panel.texels.at[texel.y * panel.pitch + texel.x];

    // Reversed Z falls as the distance rises, so each doubling of that is one step of grey.
    float grey = clamp(log(depth / panel.black) / log(panel.white / panel.black), 0.0, 1.0);
    colour = vec4(depth > 0.0 ? vec3(grey * grey) : OPEN, 1.0);
}
