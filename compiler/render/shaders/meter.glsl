// Samples the brightness of the surfaces, for the exposure. The sky reads 0.
in vec2 place;
out vec4 reading;
uniform sampler2D radiance;

void main() {
    vec4 light = texture(radiance, place);
    reading = vec4(luminance(light.rgb) * light.a);
}
