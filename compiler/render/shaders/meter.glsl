// Samples the brightness of the surfaces, for the exposure. Dark rock reads brighter than it is, so that
// it stays dark in the print. The sky reads 0.
in vec2 place;
out vec4 reading;
uniform sampler2D radiance, colours;

void main() {
    vec4 light = texture(radiance, place);
    reading = vec4(luminance(light.rgb) * light.a * 0.52 / max(luminance(texture(colours, place).rgb), 0.15));
}
