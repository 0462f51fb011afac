#version 460

#include "winnow/draw.glsl"

#include "probe.h"

#define probe wn_properties(Probe)

layout(location = 0) flat out uint answer;
invariant gl_Position;

bool scene_agrees(WnInstance drawn)
{
    WnInstance stored = wn_scene_instance(probe.scene, drawn.index);
    return stored.index == drawn.index && stored.lod == 0 && stored.user == drawn.user &&
           stored.mirrored == drawn.mirrored && stored.receives_shadows == drawn.receives_shadows &&
           stored.transform == drawn.transform;
}

uint ask(WnInstance instance)
{
    switch (probe.question) {
    case ASK_INDEX: return instance.index;
    case ASK_LOD: return instance.lod;
    case ASK_USER: return instance.user;
    case ASK_MIRRORED: return uint(instance.mirrored);
    case ASK_RECEIVES_SHADOWS: return uint(instance.receives_shadows);
    case ASK_LIST_POSITION: return gl_InstanceIndex;
    case ASK_FIRST_VERTEX: return gl_VertexIndex;
    case ASK_NORMAL: return packSnorm4x8(vec4(normalize(wn_normal(instance, vec3(0, 0, 1))), 0));
    default: return uint(scene_agrees(instance));
    }
}

void main()
{
    uint at = 3 * gl_VertexIndex;
    vec3 vertex = vec3(probe.positions.at[at], probe.positions.at[at + 1], probe.positions.at[at + 2]);
    WnInstance instance = wn_drawn_instance();
    gl_Position = wn_clip_position(wn_position(instance, vertex));
    answer = ask(instance);
}
