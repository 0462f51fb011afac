#include "faults/attempt.h"

#include "draw/pass.h"
#include "faults/saboteur.h"

static struct {
    message_log *log;
    bool with_trouble;
    attempt_tally tally;

    const char *file;
    int line;
    wn_pass *pass;
    unsigned turn, arguments; /* Which to spoil, and how many this attempt has come past. */

    const char *spoilt;
    wn_result expected;
    bool logs;
} the;

void attempts_configure(message_log *log, bool with_trouble)
{
    the.log = log;
    the.with_trouble = with_trouble;
}

attempt_tally attempts_failed(void)
{
    return the.tally;
}

static void begin_next(void)
{
    the.arguments = 0;
    the.spoilt = NULL;
    saboteur_begin_attempt(the.with_trouble);
}

void attempt_begin(const char *file, int line, wn_pass *pass)
{
    the.file = file;
    the.line = line;
    the.pass = pass;
    the.turn = 0;
    saboteur_begin_call();
    begin_next();
}

bool attempt_spoils(const char *how, wn_result result, bool logs)
{
    if (!the.with_trouble || the.arguments++ != the.turn) {
        return false;
    }
    the.spoilt = how;
    the.expected = result;
    the.logs = logs;
    return true;
}

bool attempt_failed(wn_result result)
{
    const sabotage done = saboteur_end_attempt();
    const bool refused = done.refused && !(done.has_fallback && result != done.result);
    const char *trouble = refused ? done.refused : the.spoilt;
    const wn_result expected = refused ? done.result : the.spoilt ? the.expected : WN_OK;
    const unsigned messages = refused || (the.spoilt && the.logs);
    const bool recorded = result != WN_OK && done.recorded;
    if (result != expected || the.log->count != messages || recorded) {
        print_error("With %s: %s for %s, and %u messages for %u%s\n",
                    trouble ? trouble : "nothing wrong", wn_result_name(result),
                    wn_result_name(expected), the.log->count, messages,
                    recorded ? ", after recording" : "");
        log_was_silent(the.log);
        _fail(the.file, the.line);
    }
    if (result == WN_OK) {
        return false;
    }
    the.log->count = 0;
    the.turn += !refused;
    the.tally.spoilt += !refused;
    the.tally.refused += refused;
    if (the.pass) {
        the.pass->error = WN_OK;
    }
    begin_next();
    return true;
}
