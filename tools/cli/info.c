/* winnow info: what a scene holds. It needs no GPU. */
#include "cli/baked_report.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/print.h"

static bool report(const model *m, bool json)
{
    const placed total = count_placed(m);
    double min[3];
    double max[3];
    model_world_bounds(m, min, max);

    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {{"meshes", m->mesh_count},        {"instances", m->instance_count},
                  {"parts", total.parts},           {"triangles", total.triangles},
                  {"materials", m->material_count}, {"cameras", m->camera_count}};

    if (json) {
        json_t *object = json_object();
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            json_object_set_new(object, counts[i].name, json_integer((json_int_t)counts[i].value));
        }
        json_object_set_new(
            object, "bounds",
            json_pack("[[fff][fff]]", min[0], min[1], min[2], max[0], max[1], max[2]));
        if (m->baked) {
            json_object_update_new(object, baked_report_json(m->baked_file));
        }
        return print_json(object);
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        printf("%-11s%s\n", counts[i].name, grouped(counts[i].value).text);
    }
    printf("%-11s(%.7g, %.7g, %.7g) to (%.7g, %.7g, %.7g)\n", "bounds", min[0], min[1], min[2],
           max[0], max[1], max[2]);
    if (m->baked) {
        print_baked_report(m->baked_file);
    }
    return true;
}

status info_command(int argc, char **argv)
{
    bool json = false;
    const option options[] = {json_option(&json)};
    const usage use = {.command = "info",
                       .description = "Counts what a scene holds, and gives its world bounds.",
                       .options = options,
                       .option_count = COUNT_OF(options)};
    const char *input;
    const status parsed = parse_arguments(&use, argc, argv, &input);
    if (parsed != STATUS_OK) {
        return parsed;
    }
    model m;
    const bool succeeded = load_input(input, &m) && report(&m, json);
    close_input(&m);
    return succeeded ? STATUS_OK : STATUS_FAILED;
}
