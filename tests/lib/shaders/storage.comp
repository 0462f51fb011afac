#version 460
// Wants a descriptor that no program gets.

layout(local_size_x = 1) in;
layout(binding = 0) buffer Storage { uint word; };

void main()
{
    word = 1;
}
