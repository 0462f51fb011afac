/* Text and boxes over the picture. Lengths are in the font's pixels, from the top left. */
#ifndef WINNOW_VIEW_LETTERING_H
#define WINNOW_VIEW_LETTERING_H

#include <winnow/winnow.h>

enum { LINE_HEIGHT = 12 };

/* Linear RGBA. */
typedef struct ink {
    uint8_t channels[4];
} ink;

typedef struct lettering {
    wn_material *material;
    wn_properties *values; /* LetteringValues */
    wn_buffer *buffer;
    struct quad *quads;
    uint32_t quad_count;
} lettering;

/* `out` is to be destroyed even after a failure. */
bool lettering_create(wn_context *context, lettering *out);
void lettering_destroy(lettering *l);

void lettering_clear(lettering *l);

/* One line, in which all but printable ASCII shows as a question mark. */
void lettering_write(lettering *l, int x, int y, ink colour, const char *text);
int lettering_width(const char *text);

/* It goes behind all that is already there, so it can be sized to fit that. */
void lettering_back(lettering *l, int x, int y, int width, int height, ink colour);

/* Outside a render pass. The font's pixels are each `scale` of the window's across. */
bool lettering_upload(VkCommandBuffer cmd, const lettering *l, VkExtent2D size, int scale);
bool lettering_draw(wn_pass *pass, const lettering *l);

#endif
