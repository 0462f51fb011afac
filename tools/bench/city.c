#include "bench/city.h"

#include "cli/input.h"

#include <math.h>
#include <stdio.h>

static const double BLOCK = 96; /* From one street's centre to the next. */
static const double DEGREE = 3.14159265358979323846 / 180;

bool load_city(uint32_t instances, model *out)
{
    char name[32];
    (void)snprintf(name, sizeof name, "city:%u", instances);
    return load_input(name, out);
}

model_camera street_camera(uint32_t street, uint32_t frame)
{
    const double across = BLOCK * (street * 3 % 7) + BLOCK / 2;
    const double along = 39 + 31 * (street % 5) - 0.25 * frame;
    const double heading = 90 * DEGREE * street;
    const double eye[3] = {across * cos(heading) - along * sin(heading), 1.8,
                           across * sin(heading) + along * cos(heading)};
    const double gaze = heading + 35 * DEGREE * sin(3.6 * DEGREE * frame);
    const double target[3] = {eye[0] + 100 * sin(gaze), eye[1] + 100 * tan(5 * DEGREE),
                              eye[2] - 100 * cos(gaze)};
    return camera_looking_at(eye, target, (float)(60 * DEGREE));
}
