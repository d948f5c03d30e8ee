// A sheet of premultiplied colours, whose first row is the top.
in vec2 place;
out vec4 pixel;
uniform sampler2D sheet;

void main() {
    pixel = texture(sheet, vec2(place.x, 1 - place.y));
}
