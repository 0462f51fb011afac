/* A call that is written once, and made with everything that can go wrong with it:
 *
 *     MUST(wn_cmd_upload(SET(cmd), OWNER(buffer), BAD(0, UINT64_MAX), SET(data), size));
 *
 * While trouble is on, it is made with each bad argument in turn, then with each request for memory
 * or to Vulkan refused in turn, and at last as it should be. Each failure must give the right
 * result, log one message and record nothing. */
#ifndef WINNOW_TESTS_FAULTS_ATTEMPT_H
#define WINNOW_TESTS_FAULTS_ATTEMPT_H

#include "support/check.h"

#include <math.h>
#include <winnow/winnow.h>

#define MUST(call) MUST_ON(NULL, call)

/* For a call whose failure makes `pass` invalid, which is undone so that it can go on. */
#define MUST_ON(pass, call)                                                                        \
    do {                                                                                           \
        attempt_begin(__FILE__, __LINE__, pass);                                                   \
        while (attempt_failed(call)) {                                                             \
        }                                                                                          \
    } while (0)

/* These nest, to give one argument several bad values. */
#define OR(good, bad, result) (attempt_spoils(#bad, result, true) ? (bad) : (good))
#define BAD(good, bad) OR(good, bad, WN_ERROR_INVALID_ARGUMENT)
#define LIMITED(good, bad) OR(good, bad, WN_ERROR_LIMIT)
#define UNFIT(good, bad) OR(good, bad, WN_ERROR_INVALID_OPERATION)
#define ENUM(good) OR(good, INT32_MAX, WN_ERROR_INVALID_ENUM)
#define FINITE(good) BAD(BAD(good, NAN), INFINITY)
#define SET(good) (attempt_spoils("a null " #good, WN_ERROR_INVALID_ARGUMENT, true) ? NULL : (good))

/* What leads to the logger, so that a null one is refused in silence. */
#define OWNER(good)                                                                                \
    (attempt_spoils("a null " #good, WN_ERROR_INVALID_ARGUMENT, false) ? NULL : (good))

/* For calls that log to `log`. */
void attempts_configure(message_log *log, bool with_trouble);

/* The failures so far, all of which were meant. */
typedef struct attempt_tally {
    unsigned spoilt, refused;
} attempt_tally;
attempt_tally attempts_failed(void);

void attempt_begin(const char *file, int line, wn_pass *pass);
bool attempt_spoils(const char *how, wn_result result, bool logs);
bool attempt_failed(wn_result result);

#endif
