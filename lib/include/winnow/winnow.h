/* Winnow: GPU-driven culling for Vulkan. This header includes the whole core API. */
#ifndef WINNOW_WINNOW_H
#define WINNOW_WINNOW_H

#include <winnow/asset.h>
#include <winnow/buffer.h>
#include <winnow/capabilities.h>
#include <winnow/compute.h>
#include <winnow/context.h>
#include <winnow/device.h>
#include <winnow/material.h>
#include <winnow/multi_draw.h>
#include <winnow/pass.h>
#include <winnow/procedural.h>
#include <winnow/pyramid.h>
#include <winnow/queue.h>
#include <winnow/scene.h>
#include <winnow/survivors.h>
#include <winnow/target.h>
#include <winnow/view.h>

#endif
