/* For spirv-val. Debian's validation layer never sees a mesh shader, as its lavapipe has none. */
#include <stdint.h>
#include <stdio.h>

static const uint32_t code[] =
#include "ids.mesh.inc"
    ;

int main(void)
{
    return fwrite(code, sizeof code, 1, stdout) != 1;
}
