// What the flat baselines share. `push` is their FlatPush.

vec3 rotate(vec4 q, vec3 v)
{
    return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 to_view(vec3 world)
{
    return vec4(world, 1) * mat3x4(push.view[0], push.view[1], push.view[2]);
}

bool in_frustum(vec3 centre, float radius)
{
    return centre.z * push.sides.y - abs(centre.x) * push.sides.x > -radius &&
           centre.z * push.sides.w - abs(centre.y) * push.sides.z > -radius &&
           centre.z + radius > push.z_near && centre.z - radius < push.z_far;
}
