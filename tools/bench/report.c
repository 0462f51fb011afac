#include "bench/report.h"

#include "bench/chart.h"
#include "cli/output.h"

#include <math.h>

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n"
    "<title>Winnow benchmark</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }\n"
    "body { max-width: 74rem; margin: 2rem auto; padding: 0 1rem }\n"
    "h1 { margin: 0 } h2 { margin: 2rem 0 .5rem } p { margin: .2rem 0; overflow-wrap: anywhere }\n"
    ".scroll { overflow-x: auto; margin: 1.5rem 0 1rem }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .3rem .5rem; text-align: right;\n"
    "         border-bottom: 1px solid #8884 }\n"
    "th:first-child, td:first-child { text-align: left }\n"
    ".charts { display: grid; gap: 1.5rem 2rem; margin-top: 1rem;\n"
    "          grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)) }\n"
    "figure { margin: 0 } figcaption { font-weight: 600 }\n"
    "svg { fill: currentColor; font-size: 12px } svg * { fill: currentColor }\n"
    "polyline { fill: none; stroke: currentColor; stroke-width: 2 } .grid { stroke: #8884 }\n"
    ".legend { text-align: center } .legend span { margin: 0 .6rem }\n"
    ".c0 { color: #2b7fd0 } .c1 { color: #e0801a } .c2 { color: #1a9e74 } .c3 { color: #c2569b }\n"
    ".c4 { color: #8a6fd6 } .c5 { color: #d1493f } .c6 { color: #a39420 } .c7 { color: #808890 }\n"
    "</style></head><body>\n<h1>Winnow benchmark</h1>\n";

typedef struct contents {
    const session *session;
    const table *table;
} contents;

static void write_element(FILE *page, const char *tag, const char *text)
{
    (void)fprintf(page, "<%s>", tag);
    write_escaped(page, text);
    (void)fprintf(page, "</%s>\n", tag);
}

static void write_table(FILE *page, const table *t)
{
    (void)fputs("<div class='scroll'><table>\n", page);
    for (uint32_t row = 0; row < t->rows; row++) {
        (void)fputs("<tr>", page);
        for (uint32_t column = 0; column < t->columns; column++) {
            write_element(page, row == 0 ? "th" : "td", t->cells[row][column].text);
        }
        (void)fputs("</tr>\n", page);
    }
    (void)fputs("</table></div>\n", page);
    for (uint32_t i = 0; i < t->note_count; i++) {
        write_element(page, "p", t->notes[i]);
    }
}

typedef enum quantity { WHOLE, CULLING, BASELINE } quantity;

static curve curve_of(const trial *t, const char *name, quantity q)
{
    curve c = {.name = name};
    for (uint32_t i = 0; i <= t->smaller_count; i++) {
        const bench_result *r = i == 0 ? &t->result : &t->smaller[i - 1];
        const double times[] = {
            [WHOLE] = r->gpu_us, [CULLING] = r->cull_us, [BASELINE] = r->baseline_us};
        c.instances[c.count] = t->spec.instances >> 2 * i;
        c.us[c.count++] = fmax(times[q], LEAST_US);
    }
    return c;
}

/* An INPUT's levels share a chart. Each case has its own, with its baseline. */
static void write_size_charts(FILE *page, const session *s)
{
    curve frames[MOST_CASES];
    curve culls[MOST_CASES];
    uint32_t levels = 0;
    for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        if (is_skipped(t) || !t->spec.charted) {
            continue;
        }
        if (t->spec.subject) {
            frames[levels] = curve_of(t, t->name, WHOLE);
            culls[levels++] = curve_of(t, t->name, CULLING);
        } else {
            const curve pair[] = {curve_of(t, "Winnow", WHOLE), curve_of(t, "baseline", BASELINE)};
            write_curves(page, t->name, pair, t->result.baseline_us > 0 ? 2 : 1);
        }
    }
    if (levels > 0) {
        write_curves(page, "Whole frame", frames, levels);
        write_curves(page, "Culling alone", culls, levels);
    }
}

static void write_pass_charts(FILE *page, const session *s)
{
    bool any = false;
    for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        if (!is_skipped(t) && t->result.passes[0].name) {
            write_bars(page, t->name, t->result.passes);
            any = true;
        }
    }
    if (!any) {
        write_element(page, "p", "None of these cases times its passes.");
    }
}

static void write_skipped(FILE *page, const session *s)
{
    const char *heading = "<h2>Skipped</h2>\n";
    for (const trial *t = s->trials; t < s->trials + s->trial_count; t++) {
        if (is_skipped(t)) {
            (void)fprintf(page, "%s<p>", heading);
            write_element(page, "b", t->name);
            write_escaped(page, t->skipped);
            (void)fputs("</p>\n", page);
            heading = "";
        }
    }
}

static bool write_page(FILE *page, const void *user)
{
    const contents *c = user;
    const session *s = c->session;
    (void)fputs(HEAD, page);
    if (s->request->input) {
        write_element(page, "p", s->request->input);
    }
    write_element(page, "p", s->device.deviceName);
    write_element(page, "p", "Winnow " WINNOW_VERSION);
    write_table(page, c->table);
    (void)fputs("<h2>Time against scene size</h2>\n<div class='charts'>\n", page);
    write_size_charts(page, s);
    (void)fputs("</div>\n<h2>Time per pass</h2>\n<p>Each chart has its own scale.</p>\n<div "
                "class='charts'>\n",
                page);
    write_pass_charts(page, s);
    (void)fputs("</div>\n", page);
    write_skipped(page, s);
    (void)fputs("</body></html>\n", page);
    return true;
}

bool write_report(const char *path, const session *s, const table *t)
{
    return write_file(path, write_page, &(contents){s, t});
}
