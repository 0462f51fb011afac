/* Runs a reader in a child process. Given a damaged file, a cycle of nodes or instances of
 * instances, assimp may abort, overflow its stack or fill memory; here each is one more refusal. */
#ifndef WINNOW_TOOLS_ISOLATE_H
#define WINNOW_TOOLS_ISOLATE_H

#include "import/builder.h"

/* As `fill(b, context)`, but that nothing more can be built on the model afterwards. */
bool isolate(builder *b, void (*fill)(builder *b, void *context), void *context);

#endif
