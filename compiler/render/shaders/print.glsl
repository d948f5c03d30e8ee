// Exposes the light, bends it as film does, and averages each pixel's samples into sRGB.
in vec2 place;
out vec4 pixel;
uniform sampler2D radiance;
uniform float exposure;
uniform int samples;

// An S-curve in stops that keeps middle grey, with colours that pale as they near white.
vec3 film(vec3 light) {
    light = mix(light, vec3(luminance(light)), 0.5 * smoothstep(0.5, 5, luminance(light)));
    vec3 steep = pow(max(light, 0), vec3(1.3));
    return steep / (steep + 0.46);
}

vec3 encoded(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(light, vec3(1 / 2.4)) - 0.055, step(0.0031308, light));
}

void main() {
    vec2 outward = 2 * place - 1;
    float vignette = 1 - 0.17 * dot(outward, outward) * (1 - 0.6 * daylight);
    vec3 backdrop = vec3(0.012, 0.014, 0.018) * (1.5 - 0.45 * dot(outward, outward)), sum = vec3(0);
    for (int i = 0; i < samples * samples; i++) {
        vec4 light = texelFetch(radiance, ivec2(gl_FragCoord.xy) * samples + ivec2(i % samples, i / samples), 0);
        sum += is_cutaway && light.a == 0 ? backdrop : film(min(light.rgb, 6e4) * exposure * vignette);
    }
    pixel = vec4(encoded(sum / (samples * samples)) + (dither(gl_FragCoord.xy) - 0.5) / 255, 1);
}
