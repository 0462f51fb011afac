#include "cli/input.h"

#include "cli/baked.h"
#include "cli/output.h"
#include "cli/print.h"

bool input_is_file(const char *input)
{
    return is_baked_path(input) || model_is_file(input);
}

static bool load_source(const char *input, model *out, failure *why)
{
    if (!model_load(input, out, why)) {
        return false;
    }
    if (out->left_out) {
        complain("%s: left out %s", input, model_left_out(out).text);
    }
    return true;
}

bool load_input(const char *input, model *out)
{
    failure why;
    if (is_baked_path(input) ? baked_open(input, out, &why) : load_source(input, out, &why)) {
        return true;
    }
    close_input(out);
    return complain("%s", why.message);
}

bool bake_input(const char *input, bool with_lods, model *m)
{
    failure why;
    if (m->baked || bake_in_place(m, with_lods, &why)) {
        return true;
    }
    close_input(m);
    return complain("%s: %s", input, why.message);
}

void close_input(model *m)
{
    if (m->baked) {
        baked_close(m);
    } else {
        model_free(m);
    }
}

bool spares_file(const char *output, const char *source)
{
    return !output || !would_overwrite(output, source) ||
           complain("writing %s would overwrite the input %s", output, source);
}

bool spares_input(const char *output, const model *m)
{
    bool spared = true;
    for (uint32_t i = 0; spared && i < m->file_count; i++) {
        spared = spares_file(output, m->files[i]);
    }
    return spared;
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
