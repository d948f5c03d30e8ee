// Records the nearest surface in each pixel, so that only that one is shaded.
in vec3 surface_normal;
in vec4 surface_colour, surface_finish;
layout(location = 0) out vec4 normal;
layout(location = 1) out vec4 colour;
layout(location = 2) out vec4 finish;

void main() {
    normal = vec4(normalize(surface_normal) * (gl_FrontFacing ? 0.5 : -0.5) + 0.5, 1);
    colour = gl_FrontFacing ? surface_colour : vec4(0.22, 0.22, 0.24, 0); // the back of a cutaway's shell
    finish = surface_finish;
}
