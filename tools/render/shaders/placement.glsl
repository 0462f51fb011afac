// What the vertex shaders of surfaces share.
#include "values.h"
#include "winnow/draw.glsl"

// Direct draws pass the instance's own index as firstInstance; culled ones, a place in the list.
layout(constant_id = 0) const bool DIRECT = false;
layout(constant_id = 1) const bool BLENDED = false;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec3 from_eye;
layout(location = 1) out vec4 world_normal; // w is 1 if it receives shadows.
layout(location = 7) flat out vec3 glazing; // Opacity, and 1 if it is one-sided and if mirrored.
invariant gl_Position;

// Only if BLENDED.
GlassMaterial glass_material(SurfaceValues values)
{
    return values.glass.at[DIRECT ? values.material : wn_drawn_batch()];
}

// Writes those outputs, and gives the instance being drawn.
WnInstance place_vertex(SurfaceValues values)
{
    WnInstance instance = DIRECT ? wn_scene_instance(values.scene, gl_InstanceIndex) : wn_drawn_instance();
    vec3 placed = wn_position(instance, position);
    gl_Position = wn_clip_position(placed);
    from_eye = placed - values.eye;

    vec3 turned = wn_normal(instance, normal);
    world_normal.xyz = dot(turned, turned) > 0.0 ? normalize(turned) : vec3(0.0);
    world_normal.w = float(instance.receives_shadows && wn_receives_shadows());

    glazing = vec3(1.0, 0.0, 0.0);
    if (BLENDED) {
        GlassMaterial material = glass_material(values);
        glazing = vec3(material.opacity, material.double_sided == 0, instance.mirrored);
    }
    return instance;
}
