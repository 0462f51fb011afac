/* The names that the manual's C may use without declaring them. See check_code.cmake. */
#ifndef WINNOW_TESTS_DOCS_VOCABULARY_H
#define WINNOW_TESTS_DOCS_VOCABULARY_H

#include <stdio.h>
#include <winnow/bake.h>
#include <winnow/counter.h>
#include <winnow/glsl.h>
#include <winnow/layout.h>
#include <winnow/winnow.h>

extern VkInstance instance;
extern VkPhysicalDevice gpu;
extern VkDevice device;
extern VkCommandBuffer cmd;
extern VkPipeline normal, mirrored;
extern VkImageView depth;

extern wn_context *context;
extern wn_logger logger;
extern uint64_t frame, last_completed_frame;

extern wn_scene *scene;
extern wn_box box;
extern wn_lod lods[];
extern wn_mesh_id rock;
extern wn_instance_desc instances[];
extern wn_instance_id ids[];
extern wn_view *view;
extern wn_camera camera;
extern uint32_t count, batch;

extern wn_pass *pass;
extern wn_target *target;
extern wn_attachments attachments;
extern wn_spirv vertex, fragment;
extern wn_material *material, *stone, *materials[];
extern wn_procedural draw;

extern wn_program *program, *generate;
extern wn_properties *values;
extern wn_buffer *points, *arguments, *survivors;
extern uint32_t workgroups;
extern const char *text;
typedef struct Values {
    VkDeviceAddress survivors;
} Values;

struct vertex {
    float position[3];
    uint16_t uv[2];
};
extern struct vertex vertices[];
extern uint32_t indices[], vertex_count, index_count;
extern FILE *file;

#endif
