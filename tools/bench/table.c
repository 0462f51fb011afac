#include "bench/table.h"

#include "bench/compare.h"
#include "cli/print.h"

#include <stdarg.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static cell cell_if(bool present, const char *format, ...)
{
    cell c = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(c.text, present ? sizeof c.text : 1, format, arguments);
    va_end(arguments);
    return c;
}

static cell count_cell(bool present, uint64_t count)
{
    return cell_if(present, "%s", grouped(count).text);
}

static cell time_cell(double us)
{
    const uint64_t tenths = (uint64_t)(us * 10 + 0.5);
    return cell_if(us > 0, "%s.%d", grouped(tenths / 10).text, (int)(tenths % 10));
}

static cell change_cell(const change *c)
{
    const char *verdict = c->share > c->allowed_share    ? "SLOWER"
                          : c->share < -c->allowed_share ? "faster"
                                                         : "same";
    return cell_if(c->before_us > 0, "%+.0f%% (limit %.0f%%) %s", 100 * c->share,
                   100 * c->allowed_share, verdict);
}

static void add_row(const trial *t, table *out)
{
    const bench_result *r = &t->result;
    const bool is_level = t->spec.subject != NULL;
    const struct {
        const char *heading;
        cell value;
    } columns[] = {
        {is_level ? "level" : "case", cell_if(true, "%s%s", t->name, t->resized ? " *" : "")},
        {"instances", count_cell(r->instances > 0, r->instances)},
        {"drawn", count_cell(r->instances > 0, r->drawn)},
        {"triangles", count_cell(is_level || r->triangles > 0, r->triangles)},
        {"cull", time_cell(is_level ? r->cull_us : 0)},
        {is_level ? "frame" : "median", time_cell(r->gpu_us)},
        {"spread", cell_if(true, "%.1f%%", 100 * r->spread_us / r->gpu_us)},
        {"baseline", time_cell(r->baseline_us)},
        {"ratio", cell_if(r->baseline_us > 0, "%.2fx", r->baseline_us / r->gpu_us)},
        {"cpu", time_cell(r->cpu_us)},
        {"base cpu", time_cell(r->baseline_cpu_us)},
        {"owners", count_cell(r->pixel_owners > 0, r->pixel_owners)},
        {"change", change_cell(&t->gpu_change)},
        {"cpu change", change_cell(&t->cpu_change)},
    };
    _Static_assert(COUNT_OF(columns) <= MOST_COLUMNS, "raise MOST_COLUMNS");
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        out->cells[out->rows][i] = columns[i].value;
        if (columns[i].value.text[0]) {
            out->cells[0][i] = cell_if(true, "%s", columns[i].heading);
        }
    }
    out->rows++;
}

static void drop_empty_columns(table *t)
{
    for (uint32_t column = 0; column < MOST_COLUMNS; column++) {
        if (t->cells[0][column].text[0]) {
            for (uint32_t row = 0; row < t->rows; row++) {
                t->cells[row][t->columns] = t->cells[row][column];
            }
            t->columns++;
        }
    }
}

#define ADD_NOTE(t, ...)                                                                           \
    (void)snprintf((t)->notes[(t)->note_count++], sizeof *(t)->notes, __VA_ARGS__)

void tabulate(const session *s, table *out)
{
    bool any_resized = false;
    out->rows = 1;
    for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        if (!is_skipped(t)) {
            add_row(t, out);
            any_resized |= t->resized;
        }
    }
    drop_empty_columns(out);

    ADD_NOTE(out, "Measured bandwidth: a compute shader reads %.1f GB/s.", s->gigabytes_a_second);
    ADD_NOTE(out, "Times are in microseconds: medians of %u frames, on %s caches.", s->frames,
             s->request->warm ? "warm" : "cold");
    ADD_NOTE(out, "Spread is the interquartile range. A ratio above 1 beats the baseline.");
    if (s->baseline) {
        ADD_NOTE(out, "Frames are %ux%u, along %s. The baseline is the level %s.",
                 s->subject.size[0], s->subject.size[1], s->subject.path, s->baseline->name);
    }
    if (any_resized) {
        ADD_NOTE(out,
                 "* Not at the case's own size, so not comparable with its published figures.");
    }
}

static void print_cells(const table *t)
{
    int widths[MOST_COLUMNS] = {0};
    for (uint32_t row = 0; row < t->rows; row++) {
        for (uint32_t column = 0; column < t->columns; column++) {
            const int width = (int)strlen(t->cells[row][column].text);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (uint32_t row = 0; row < t->rows && t->columns > 0; row++) {
        printf("\n%-*s", widths[0], t->cells[row][0].text);
        for (uint32_t column = 1; column < t->columns; column++) {
            const char *text = t->cells[row][column].text;
            printf("  %*s", widths[column], text[0] ? text : "-");
        }
    }
}

static void print_figures(const trial *t)
{
    const figure *figures = t->result.figures;
    for (uint32_t i = 0; i < MOST_FIGURES && figures[i].name; i++) {
        printf("%s%s %s %.1f", i == 0 ? t->name : "", i == 0 ? ":" : ",", figures[i].name,
               figures[i].value);
    }
    printf("%s", figures[0].name ? "\n" : "");
}

void print_table(const session *s, const table *t)
{
    for (const char *c = s->request->input; c && *c; c++) {
        putchar(printable(*c));
    }
    printf("%s%s\n", s->request->input ? " on " : "", s->device.deviceName);
    print_cells(t);
    printf("\n\n");
    for (uint32_t i = 0; i < s->trial_count; i++) {
        print_figures(&s->trials[i]);
    }
    for (uint32_t i = 0; i < t->note_count; i++) {
        printf("%s\n", t->notes[i]);
    }
    for (const trial *skipped = s->trials; skipped < s->trials + s->trial_count; skipped++) {
        if (is_skipped(skipped)) {
            printf("Skipped %s: %s.\n", skipped->name, skipped->skipped);
        }
    }
}
