/* Trees for the city and the forest, standing on the origin. Each returns its mesh. */
#ifndef WINNOW_TOOLS_TREES_H
#define WINNOW_TOOLS_TREES_H

#include "import/scenes/sketch.h"

uint32_t add_broadleaf(sketch *s, uint32_t bark, uint32_t leaves, uint64_t seed); /* 8 m tall. */
uint32_t add_conifer(sketch *s, uint32_t bark, uint32_t needles);                 /* 14 m tall. */

#endif
