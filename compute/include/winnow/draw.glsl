// For a material's shaders, which have #version 460:
//
//     WN_BLOCK(Values) { vec4 tint; };
//     layout(location = 0) in vec3 position;
//
//     gl_Position = wn_clip_position(position);
//     colour = wn_properties(Values).tint;
//
// It declares the push constants, so the shader declares none.
#ifndef WINNOW_DRAW_GLSL
#define WINNOW_DRAW_GLSL

#extension GL_EXT_multiview : require

#include "winnow/draw.h"
#include "winnow/instance.glsl"

layout(push_constant) uniform WnDrawPush { WnDrawConstants wn_draw; };

// The material's values with the draw's on top, as the given WN_BLOCK.
#define wn_properties(Block) Block(wn_draw.properties)

// Vertex shaders only: the position in a multi-draw, or among an indirect draw's commands.
#define wn_draw_id() (wn_draw.first_draw_id + uint(gl_DrawID))

// Vertex shaders only, under wn_cmd_draw_view: the survivor being drawn.
#define wn_drawn_instance() wn_instance(wn_draw.view, gl_InstanceIndex)

// Likewise, in a sorted batch: the part's own batch, before the view's map.
#define wn_drawn_batch() wn_source_batch(wn_draw.view, gl_InstanceIndex)

// Fragment shaders only. A sorted batch draws mirrored instances among the others, which turns
// their gl_FrontFacing round and stops the pipeline from culling. These two are right in any draw,
// given the instance's `mirrored` from a flat input:
//
//     if (wn_face_is_culled(mirrored)) discard;
//     vec3 outward = wn_front_facing(mirrored) ? normal : -normal;
#define wn_front_facing(mirrored)                                                                  \
    (gl_FrontFacing != ((mirrored) && (wn_draw.flags & WN_DRAW_MIXED_FACING) != 0))
#define wn_face_is_culled(mirrored)                                                                \
    ((wn_draw.flags & (wn_front_facing(mirrored) ? WN_DRAW_DISCARD_FRONT : WN_DRAW_DISCARD_BACK)) != 0)

#ifndef WN_VIEW_INDEX // <winnow/meshlet.glsl> has its own.
#define WN_VIEW_INDEX gl_ViewIndex
#endif

// The camera's projection * view. Under multiview, view 1 has a stereo camera's right eye.
#define wn_view_projection() wn_view_projection_in(WN_VIEW_INDEX)

// For gl_Position. `position` is in the space that the camera's view matrix takes.
#define wn_clip_position(position) wn_clip_position_in(WN_VIEW_INDEX, position)

mat4 wn_view_projection_in(int view_index)
{
    if (view_index == 1 && (wn_draw.flags & WN_DRAW_STEREO) != 0) {
        WnEye eye = wn_draw.right_eye;
        return mat4(eye.view_projection[0], eye.view_projection[1], eye.view_projection[2],
                    eye.view_projection[3]);
    }
    return mat4(wn_draw.view_projection[0], wn_draw.view_projection[1], wn_draw.view_projection[2],
                wn_draw.view_projection[3]);
}

vec4 wn_clip_position_in(int view_index, vec3 position)
{
    vec4 clip = wn_project(wn_view_projection_in(view_index), position);
    if ((wn_draw.flags & WN_DRAW_CLAMP_DEPTH) != 0 && clip.w > 0) {
        clip.z = clamp(clip.z, 0, clip.w);
    }
    return clip;
}

// Of the draw. A scene's instances each have their own as well.
bool wn_receives_shadows()
{
    return (wn_draw.flags & WN_DRAW_RECEIVES_SHADOWS) != 0;
}

bool wn_in_shadow_view()
{
    return (wn_draw.flags & WN_DRAW_SHADOW_VIEW) != 0;
}

#endif
