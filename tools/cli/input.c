#include "cli/input.h"

#include "cli/print.h"

bool load_input(const char *input, bool with_lods, model *out)
{
    failure why;
    if (model_load(input, out, &why) && (!with_lods || model_build_lods(out, &why))) {
        return true;
    }
    model_free(out);
    return complain("%s", why.message);
}

placed count_placed(const model *m)
{
    placed total = {0};
    for (uint32_t i = 0; i < m->instance_count; i++) {
        const model_lod *finest = &m->meshes[m->instances[i].mesh].lods[0];
        total.parts += finest->part_count;
        for (uint32_t p = 0; p < finest->part_count; p++) {
            total.triangles += m->parts[finest->first_part + p].index_count / 3;
        }
    }
    return total;
}
