/* The built-in scenes. */
#ifndef WINNOW_TOOLS_SCENES_H
#define WINNOW_TOOLS_SCENES_H

#include "import/builder.h"

/* `input` is NAME[:INSTANCES]. `out` starts empty, and is the caller's to free even on failure. */
bool scene_generate(const char *input, model *out, failure *why);

/* Each adds meshes, one camera and exactly `instance_count` instances. */
void generate_city(builder *b, uint32_t instance_count);
void generate_forest(builder *b, uint32_t instance_count);
void generate_statues(builder *b, uint32_t instance_count);
void generate_cloud(builder *b, uint32_t instance_count);

#endif
