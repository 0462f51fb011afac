#version 460

#define IMAGE sampler2D
#include "compare.glsl"
