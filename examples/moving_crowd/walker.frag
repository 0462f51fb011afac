#version 460

layout(location = 0) in vec2 motion;
layout(location = 0) out vec4 colour;

// Red for going right, blue for going left, and more green for going up.
void main()
{
    colour = vec4(max(4 * motion.x, 0), 0.3 + motion.y, max(-4 * motion.x, 0), 1);
}
