#version 460
// Before a list of moves: the last that names an instance claims it, and only that one will apply.

#include "internal/edit.glsl"

void main()
{
    uint count = edit_count();
    FOR_EACH_ITEM(i, count) {
        uint target;
        Resident found;
        if (find_target(i, target, found)) {
            WnWords words = WnWords(push.slots.spheres);
            uint radius = 4 * found.slot + 3;
            atomicMax(words.at[radius], claim_of(i, words.at[radius]));
        }
    }
}
