#version 460

#define IMAGE sampler2DMS
#include "compare.glsl"
