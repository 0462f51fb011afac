/* winnow bench: plans a session, measures it, and hands the results to each output. */
#include "bench/compare.h"
#include "bench/report.h"
#include "cli/input.h"
#include "cli/print.h"

static bool list_cases(bool json)
{
    json_t *rows = json_array();
    bool ok = true;
    for (const bench_case *c = cases; ok && c < cases + case_count; c++) {
        if (!json) {
            printf("%-20s %s\n", c->name, c->description);
        } else if (json_array_append_new(rows, json_pack("{ss ss}", "name", c->name, "description",
                                                         c->description))) {
            ok = complain("out of memory");
        }
    }
    ok = ok && (!json || print_json(json_pack("{sO}", "cases", rows)));
    json_decref(rows);
    return ok;
}

static bool measure(const model *input, session *s)
{
    const bench_request *request = s->request;
    gpu g;
    bool ok = gpu_open(&request->gpu, &g);
    if (ok) {
        plan_session(&g, input, s);
        ok = (!request->compare || load_comparison(request->compare, s)) && measure_session(&g, s);
    }
    return gpu_close(&g, ok);
}

/* The report comes after the printing, so that a failed write does not lose the results. */
static bool publish(const session *s)
{
    table t = {0};
    const bench_request *request = s->request;
    tabulate(s, &t);
    if (!request->json) {
        print_table(s, &t);
    } else if (!print_json(session_to_json(s))) {
        return false;
    }
    (void)fflush(stdout);
    const bool written = !request->report || write_report(request->report, s, &t);
    return check_no_regression(s) && written;
}

static bool bench(const bench_request *request, const model *input)
{
    session s = {.request = request};
    return measure(input, &s) && publish(&s);
}

status bench_command(int argc, char **argv)
{
    bench_request request;
    const status parsed = parse_bench_request(argc, argv, &request);
    if (parsed != STATUS_OK) {
        return parsed;
    }
    bool ok;
    if (request.input) {
        model m;
        ok = load_input(request.input, &m) && spares_input(request.report, &m) &&
             bake_input(request.input, request.lod_error > 0, &m) && bench(&request, &m);
        close_input(&m);
    } else {
        ok = request.list ? list_cases(request.json) : bench(&request, NULL);
    }
    return ok ? STATUS_OK : STATUS_FAILED;
}
