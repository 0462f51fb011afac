#version 460
// Writes its words, then its grid and its two constants.
#extension GL_EXT_buffer_reference_uvec2 : require

#include "echo.h"

layout(local_size_x = ECHO_WORDS) in;
layout(constant_id = 0) const uint WHOLE = 0;
layout(constant_id = 1) const float REAL = 0;
layout(push_constant) uniform Push { Echo values; };

void main()
{
    uint i = gl_LocalInvocationID.x;
    bool own = uvec2(values.elsewhere) == uvec2(0);
    WnWords elsewhere = own ? values.heard : values.elsewhere;
    uint rest[ECHO_WORDS] = {gl_NumWorkGroups.x, gl_NumWorkGroups.y, gl_NumWorkGroups.z, WHOLE, uint(REAL), 0, 0, 0};
    values.heard.at[i] = own ? values.words[i] : elsewhere.at[i];
    values.heard.at[ECHO_WORDS + i] = rest[i];
}
