// Projects a piece's vertices, for the camera or for a light.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec4 finish;
uniform vec3 origin;
uniform bool is_clipped;
uniform float lowest; // of what is drawn, if it is
out vec3 surface_offset, surface_normal;
out vec4 surface_colour, surface_finish;

void main() {
    vec3 offset = origin + position;
    vec2 across = vec2(dot(offset, view_right), dot(offset, view_up)) / view_spread;
    float depth = dot(offset, view_forward), near = view_range.x, far = view_range.y;
    gl_Position = view_is_parallel ? vec4(across, (2 * depth - near - far) / (far - near), 1)
                                   : vec4(across, (depth * (far + near) - 2 * far * near) / (far - near), depth);
    gl_ClipDistance[0] = is_clipped ? offset.z - lowest : 1;
    surface_offset = offset;
    surface_normal = normal;
    surface_colour = colour;
    surface_finish = finish;
}
