#version 460

layout(push_constant) uniform Push {
    mat4 view_projection;
    mat3x4 transform;
    uint colour;
};

layout(location = 0) in vec3 corner;
layout(location = 0) out vec3 position;
layout(location = 1) flat out uint paint;

void main()
{
    position = vec4(corner, 1) * transform;
    paint = colour;
    gl_Position = view_projection * vec4(position, 1);
}
