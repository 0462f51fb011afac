// Finding and filling slots.
#ifndef WINNOW_INTERNAL_SLOTS_GLSL
#define WINNOW_INTERNAL_SLOTS_GLSL

#include "internal/edit.h"

// Copied a member at a time, since glslc 2023 optimises a whole copy into invalid SPIR-V.
#define SLOTS(from) WnSlots(from.spheres, from.tags, from.details, from.stale_leaves, from.count, 0)

struct Resident {
    uint slot;
    WnTag tag;
};

// An index that is not in use keeps whatever slot it last had, so the slot has the last word.
bool find(WnSlots slots, uint index, out Resident found)
{
    found.slot = wn_load_detail(slots.details, index).slot;
    found.tag = wn_load_tag(slots.tags, found.slot < slots.count ? found.slot : 0);
    return found.slot < slots.count && found.tag.traits != 0 &&
           (found.tag.entry & WN_ENTRY_INDEX_MASK) == index;
}

void mark_stale(WnSlots slots, uint slot)
{
    uint leaf = slot / WN_FANOUT;
    uint bit = 1u << (leaf % 32);
    // Neighbouring edits mostly share a leaf, and a load is far cheaper than a contended atomic.
    if ((slots.stale_leaves.at[leaf / 32] & bit) == 0) {
        atomicOr(slots.stale_leaves.at[leaf / 32], bit);
    }
}

void fill(WnSlots slots, Resident was, vec4 sphere, WnTag tag)
{
    slots.spheres.at[was.slot] = sphere;
    if (tag != was.tag) {
        wn_store_tag(slots.tags, was.slot, tag);
    }
    mark_stale(slots, was.slot);
}

#endif
