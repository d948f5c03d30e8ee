// The light that damp air scatters toward the eye, with the shafts that shadows cut in it.
in vec2 place;
out vec4 glow; // and the length of air that it came from

const int STEPS = 12;

// Mist throws most light onward.
float scattering(float cosine) {
    float onward = 0.5 + 0.5 * cosine;
    return (0.4 + 3 * onward * onward * onward * onward) / (4 * PI);
}

// Steps of equal angle as seen from the lamp each gather the same light.
vec3 lamp_glow(int lamp, samplerCube map, vec3 ray, float reach, float chance) {
    vec3 position = lamp_position[lamp];
    float nearest = dot(position, ray), core = 0.12 * subject_distance;
    float miss = sqrt(max(dot(position, position) - nearest * nearest, 0) + core * core);
    float first = atan(-nearest / miss), sweep = atan((reach - nearest) / miss) - first, sum = 0;
    for (int i = 0; i < STEPS; i++) {
        vec3 offset = ray * (nearest + miss * tan(first + sweep * (i + chance) / STEPS)) - position;
        if (lamp_gap(map, offset) < 0) sum += scattering(-dot(normalize(offset), ray));
    }
    return lamp_colour[lamp] * (1 - lamp_beam[lamp]) * sum * sweep / (miss * STEPS);
}

vec3 sun_glow(vec3 ray, float reach, float chance) {
    float lit = 0;
    for (int i = 0; i < 2 * STEPS; i++) lit += step(sun_gap(ray * reach * (i + chance) / (2 * STEPS)), 0);
    return sun_colour * scattering(dot(ray, to_sun)) * lit * reach / (2 * STEPS);
}

void main() {
    vec3 ray = ray_through(place), sum = vec3(0);
    float reach = min(metres_of(texture(depths, place).r, view_range) * length(ray), 5 * subject_distance);
    float chance = dither(gl_FragCoord.xy);
    ray = normalize(ray);
    if (lamp_count > 0) sum += lamp_glow(0, lamp_map[0], ray, reach, chance);
    if (lamp_count > 1) sum += lamp_glow(1, lamp_map[1], ray, reach, chance);
    if (lamp_count > 2) sum += lamp_glow(2, lamp_map[2], ray, reach, chance);
    if (lamp_count > 3) sum += lamp_glow(3, lamp_map[3], ray, reach, chance);
    if (sun_colour.r > 0 && daylight < 1) sum += sun_glow(ray, reach, chance) * (1 - daylight);
    glow = vec4(sum * haze_density * vec3(0.8, 0.95, 1.15), reach);
}
