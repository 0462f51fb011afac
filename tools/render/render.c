/* winnow render: draws some frames, saves the last and says what was culled. */
#include "cli/input.h"
#include "render/outcome.h"

static bool render(const render_request *request, const model *m, outcome *out)
{
    const ball extent = ball_around(m);
    model_camera camera;
    gpu g;
    if (!requested_camera(request, m, &extent, &camera) || !gpu_open(&request->gpu, &g)) {
        return false;
    }
    renderer r;
    const bool succeeded = renderer_create(g.device, m, &extent, &request->settings, &r) &&
                           draw_and_save(request, &r, &camera, out);
    renderer_destroy(&r);
    return gpu_close(&g, succeeded);
}

status render_command(int argc, char **argv)
{
    static const render_usage use = {
        .command = "render",
        .description = "Culls and draws a scene on the GPU, and says what was culled.",
        .frames_help = "Draw N frames, and report the last (default 1)",
        .default_frames = 1};
    render_request request;
    const status parsed = parse_render_request(&use, argc, argv, &request);
    if (parsed != STATUS_OK) {
        return parsed;
    }
    model m;
    outcome result;
    const bool succeeded = load_requested(&request, false, &m) && render(&request, &m, &result) &&
                           report_outcome(&request, &m, &result);
    close_input(&m);
    return succeeded ? STATUS_OK : STATUS_FAILED;
}
