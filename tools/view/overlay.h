/* What the overlay says: the settings, survivors by stage, GPU time by pass, and the keys. */
#ifndef WINNOW_VIEW_OVERLAY_H
#define WINNOW_VIEW_OVERLAY_H

#include "view/controls.h"
#include "view/exhibit.h"
#include "view/lettering.h"

typedef struct overlay_facts {
    const controls *controls;
    const exhibit *exhibit;
    const laps *times;
    const char *notice; /* Optional. */
} overlay_facts;

/* Writes it anew and uploads it, at a size that suits the display and fits the window. */
bool overlay_write(VkCommandBuffer cmd, lettering *l, const overlay_facts *facts, VkExtent2D size,
                   float content_scale);

#endif
