#include "view/overlay.h"

#include "cli/print.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

/* In the font's pixels. */
enum { MARGIN = 6, VALUES_AT = 76, STATUS_WIDTH = 320, KEYS_WIDTH = 184, STATUS_HEIGHT = 330 };
enum { INSTANCES_END = 160, TRIANGLES_END = 250, DRAWS_END = STATUS_WIDTH };

static const ink PLAIN = {{255, 255, 255, 255}};
static const ink FAINT = {{110, 120, 135, 255}};
static const ink BRIGHT = {{255, 190, 20, 255}};
static const ink BACKDROP = {{0, 0, 0, 246}};

/* A box of text that is filled line by line. */
typedef struct card {
    lettering *lettering;
    int left, width;
    int y;
} card;

static card begin_card(lettering *l, int left, int width)
{
    return (card){.lettering = l, .left = left, .width = width, .y = 2 * MARGIN};
}

static void end_card(const card *c)
{
    lettering_back(c->lettering, c->left - MARGIN, MARGIN, c->width + 2 * MARGIN, c->y - MARGIN / 2,
                   BACKDROP);
}

static void put(const card *c, int x, ink colour, const char *text)
{
    lettering_write(c->lettering, c->left + x, c->y, colour, text);
}

static void put_ending_at(const card *c, int x, ink colour, const char *text)
{
    put(c, x - lettering_width(text), colour, text);
}

/* Keeps the end of what is too long, which for a path is the part that tells. */
static void put_line(card *c, ink colour, const char *text)
{
    while (lettering_width(text) > c->width) {
        text++;
    }
    put(c, 0, colour, text);
    c->y += LINE_HEIGHT;
}

__attribute__((format(printf, 3, 4))) static void put_pair(card *c, const char *name,
                                                           const char *format, ...)
{
    char value[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    put(c, 0, FAINT, name);
    put(c, VALUES_AT, PLAIN, value);
    c->y += LINE_HEIGHT;
}

/* After a patch of its colour. Gives the place for the next. */
static int put_swatch(const card *c, int x, const float colour[3], const char *name)
{
    ink patch = PLAIN;
    for (int i = 0; i < 3; i++) {
        patch.channels[i] = (uint8_t)lroundf(255 * colour[i]);
    }
    lettering_back(c->lettering, c->left + x, c->y, 7, 7, patch);
    put(c, x + 10, PLAIN, name);
    return x + 10 + lettering_width(name) + MARGIN;
}

static void write_colours(card *c, paint chosen)
{
    int x = VALUES_AT + lettering_width(paint_name(chosen)) + 2 * MARGIN;
    for (uint32_t lod = 0; chosen == PAINT_LOD && lod < WN_MAX_LODS; lod++) {
        x = put_swatch(c, x, lod_colour(lod), grouped(lod).text);
    }
    if (chosen == PAINT_PHASE) {
        x = put_swatch(c, x, phase_colour(WN_PHASE_EARLY), "early");
        put_swatch(c, x, phase_colour(WN_PHASE_LATE), "late");
    }
    put_pair(c, "colour by", "%s", paint_name(chosen));
}

static void write_settings(card *c, const controls *now, const renderer *r)
{
    const render_settings *settings = &now->settings;
    put_pair(c, "cull", "%s", cull_level_name(settings->cull));
    put_pair(c, "LOD error", settings->lod_error > 0 ? "%g px" : "%g: the finest",
             (double)settings->lod_error);
    write_colours(c, settings->paint);
    if (now->frozen && !now->hides_removed) {
        put_swatch(c, VALUES_AT + lettering_width("frozen") + 2 * MARGIN, removed_colour(),
                   "removed");
    }
    put_pair(c, "camera", "%s", now->frozen ? "frozen" : "live");

    const wn_pyramid_level level = wn_view_pyramid_level(r->view, 0, now->pyramid_level);
    if (now->shows_pyramid && level.width > 0) {
        put_pair(c, "pyramid", "level %u, %u x %u", now->pyramid_level, level.width, level.height);
    } else if (now->shows_pyramid) {
        put_pair(c, "pyramid", "none without occlusion");
    }
}

static void put_count(const card *c, int end, uint64_t count)
{
    if (count != UNCOUNTED) {
        put_ending_at(c, end, PLAIN, grouped(count).text);
    }
}

static void write_survivors(card *c, const stages *s)
{
    c->y += MARGIN;
    put_ending_at(c, INSTANCES_END, FAINT, "number");
    put_ending_at(c, TRIANGLES_END, FAINT, "triangles");
    put_ending_at(c, DRAWS_END, FAINT, "draws");
    put_line(c, BRIGHT, "Survivors");
    for (const survivors *row = s->rows; row < s->rows + s->row_count; row++) {
        put_count(c, INSTANCES_END, row->instances);
        put_count(c, TRIANGLES_END, row->triangles);
        put_count(c, DRAWS_END, row->draws);
        put_line(c, FAINT, row->stage);
    }
}

static void write_times(card *c, const laps *times)
{
    float total = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        total += times->microseconds[i];
    }
    c->y += MARGIN;
    put_ending_at(c, INSTANCES_END, FAINT, "us");
    put_line(c, BRIGHT, "GPU time");
    for (uint32_t i = 0; i < times->count; i++) {
        const int bar_at = INSTANCES_END + 2 * MARGIN;
        const float share = total > 0 ? times->microseconds[i] / total : 0;
        lettering_back(c->lettering, c->left + bar_at, c->y,
                       (int)ceilf(share * (float)(c->width - bar_at)), 7, FAINT);
        put_count(c, INSTANCES_END, (uint64_t)llroundf(times->microseconds[i]));
        put_line(c, FAINT, times->names[i]);
    }
    put_count(c, INSTANCES_END, times->count > 0 ? (uint64_t)llroundf(total) : UNCOUNTED);
    put_line(c, FAINT, "frame");
}

static void write_status(lettering *l, const overlay_facts *facts)
{
    const exhibit *e = facts->exhibit;
    const char *slash = strrchr(e->input, '/');
    card c = begin_card(l, 2 * MARGIN, STATUS_WIDTH);
    put_line(&c, BRIGHT, slash ? slash + 1 : e->input);
    put_line(&c, FAINT, wn_device_get_handles(e->renderer.device)->properties.deviceName);
    if (facts->notice) {
        put_line(&c, BRIGHT, facts->notice);
    }
    c.y += MARGIN;
    write_settings(&c, facts->controls, &e->renderer);
    write_survivors(&c, &e->stages);
    write_times(&c, facts->times);
    end_card(&c);
}

static void write_keys(lettering *l, int left)
{
    card c = begin_card(l, left, KEYS_WIDTH);
    for (const binding *b = bindings; b->gesture; b++) {
        put_pair(&c, b->gesture, "%s", b->meaning);
    }
    end_card(&c);
}

bool overlay_write(VkCommandBuffer cmd, lettering *l, const overlay_facts *facts, VkExtent2D size,
                   float content_scale)
{
    /* A whole number, as the font is made of square pixels. */
    const int both_cards = STATUS_WIDTH + KEYS_WIDTH + 7 * MARGIN;
    const float room =
        fminf((float)size.width / (float)both_cards, (float)size.height / STATUS_HEIGHT);
    const int scale = (int)fmaxf(fminf(roundf(content_scale), room), 1);
    const int width = (int)size.width / scale;

    lettering_clear(l);
    write_status(l, facts);
    if (width >= both_cards) {
        write_keys(l, width - KEYS_WIDTH - 2 * MARGIN);
    }
    return lettering_upload(cmd, l, size, scale);
}
