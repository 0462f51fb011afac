#include "bench/chart.h"

#include "cli/print.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 480, COLOURS = 8 };
enum { PLOT_LEFT = 64, PLOT_RIGHT = WIDTH - 36, PLOT_TOP = 12, PLOT_BOTTOM = 232 };
enum { BAR_LEFT = 110, BAR_RIGHT = WIDTH - 76, BAR_PITCH = 24 };

void write_escaped(FILE *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            (void)fprintf(page, "&#%d;", *text);
        } else {
            (void)fputc(printable(*text), page);
        }
    }
}

static numeral duration(double us)
{
    const int unit = us < 999.5 ? 0 : us < 999.5e3 ? 1 : 2;
    numeral n;
    (void)snprintf(n.text, sizeof n.text, "%.3g %s", us / pow(1e3, unit),
                   (const char *[]){"&micro;s", "ms", "s"}[unit]);
    return n;
}

static void begin_figure(FILE *page, const char *title, uint32_t height)
{
    (void)fputs("<figure><figcaption>", page);
    write_escaped(page, title);
    (void)fprintf(page, "</figcaption>\n<svg role='img' viewBox='0 0 %d %u'>\n", WIDTH, height);
}

/* From a range of values to one of pixels, by their logarithm. */
typedef struct axis {
    double least, most;
    double from, to;
} axis;

static void include(axis *a, double value)
{
    a->least = fmin(a->least, value);
    a->most = fmax(a->most, value);
}

static double place(const axis *a, double value)
{
    const double share = a->most > a->least ? log(value / a->least) / log(a->most / a->least) : 0.5;
    return a->from + share * (a->to - a->from);
}

static void write_grid(FILE *page, const axis *x, axis *y, const curve *first)
{
    const int lowest = (int)floor(log10(y->least));
    const int highest = (int)floor(log10(y->most)) + 1;
    y->least = pow(10, lowest);
    y->most = pow(10, highest);
    for (int power = lowest; power <= highest; power++) {
        const double at = place(y, pow(10, power));
        (void)fprintf(page,
                      "<path class='grid' d='M%d %.1fH%d'/>"
                      "<text x='%d' y='%.1f' text-anchor='end'>%s</text>\n",
                      PLOT_LEFT, at, PLOT_RIGHT, PLOT_LEFT - 10, at + 4,
                      duration(pow(10, power)).text);
    }
    for (uint32_t i = 0; i < first->count; i++) {
        const double at = place(x, first->instances[i]);
        (void)fprintf(page,
                      "<path class='grid' d='M%.1f %dV%d'/>"
                      "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n",
                      at, PLOT_TOP, PLOT_BOTTOM, at, PLOT_BOTTOM + 18,
                      grouped((uint64_t)first->instances[i]).text);
    }
    (void)fprintf(page, "<text x='%d' y='%d' text-anchor='middle'>instances</text>\n",
                  (PLOT_LEFT + PLOT_RIGHT) / 2, PLOT_BOTTOM + 36);
}

static void write_curve(FILE *page, const axis *x, const axis *y, const curve *c, uint32_t colour)
{
    (void)fprintf(page, "<g class='c%u'><polyline points='", colour);
    for (uint32_t i = 0; i < c->count; i++) {
        (void)fprintf(page, "%.1f,%.1f ", place(x, c->instances[i]), place(y, c->us[i]));
    }
    (void)fputs("'/>\n", page);
    for (uint32_t i = 0; i < c->count; i++) {
        (void)fprintf(page, "<circle cx='%.1f' cy='%.1f' r='4'><title>%s</title></circle>\n",
                      place(x, c->instances[i]), place(y, c->us[i]), duration(c->us[i]).text);
    }
    (void)fputs("</g>\n", page);
}

void write_curves(FILE *page, const char *title, const curve *curves, uint32_t count)
{
    axis x = {INFINITY, 0, PLOT_LEFT, PLOT_RIGHT};
    axis y = {INFINITY, 0, PLOT_BOTTOM, PLOT_TOP};
    for (const curve *c = curves; c < curves + count; c++) {
        for (uint32_t i = 0; i < c->count; i++) {
            include(&x, c->instances[i]);
            include(&y, c->us[i]);
        }
    }
    begin_figure(page, title, PLOT_BOTTOM + 42);
    write_grid(page, &x, &y, &curves[0]);
    for (uint32_t i = 0; i < count; i++) {
        write_curve(page, &x, &y, &curves[i], i % COLOURS);
    }
    (void)fputs("</svg>\n<p class='legend'>", page);
    for (uint32_t i = 0; i < count; i++) {
        (void)fprintf(page, "<span><b class='c%u'>&#9679;</b> ", i % COLOURS);
        write_escaped(page, curves[i].name);
        (void)fputs("</span>", page);
    }
    (void)fputs("</p></figure>\n", page);
}

void write_bars(FILE *page, const char *title, const pass_time *passes)
{
    uint32_t count = 0;
    double longest_us = 0;
    for (; count < MOST_PASSES && passes[count].name; count++) {
        longest_us = fmax(longest_us, passes[count].us);
    }
    begin_figure(page, title, count * BAR_PITCH);
    for (uint32_t i = 0; i < count; i++) {
        const double length = fmax(1, (BAR_RIGHT - BAR_LEFT) * passes[i].us / longest_us);
        const uint32_t top = i * BAR_PITCH + 4;
        (void)fprintf(page, "<text x='%d' y='%u' text-anchor='end'>", BAR_LEFT - 10, top + 12);
        write_escaped(page, passes[i].name);
        (void)fprintf(page,
                      "</text><rect class='c0' x='%d' y='%u' width='%.1f' height='16' rx='2'/>"
                      "<text x='%.1f' y='%u'>%s</text>\n",
                      BAR_LEFT, top, length, BAR_LEFT + length + 6, top + 12,
                      duration(passes[i].us).text);
    }
    (void)fputs("</svg></figure>\n", page);
}
