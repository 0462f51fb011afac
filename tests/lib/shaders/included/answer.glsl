#include "factor.glsl"
const uint ANSWER = 6 * FACTOR;
