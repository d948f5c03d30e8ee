// Still water over a picture that is lit already: the bed, dimmed by the water above it, and the mirror image.
in vec3 surface_offset;
in vec4 surface_colour;
out vec4 result;

uniform sampler2D bed, mirror;
uniform vec3 fill;
uniform bool has_mirror;

// The slope of a faint swell, which wavers what is mirrored without breaking it.
vec2 swell(vec2 spot) {
    vec2 slope = vec2(0);
    for (int i = 0; i < 5; i++) {
        vec2 along = vec2(cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE));
        slope += along * sin(dot(spot, along) * (3.1 + 2.3 * i) + 1.7 * sin(dot(spot, along.yx) * 0.9) + i);
    }
    return slope * 0.0007;
}

vec3 from_lamp(int lamp, samplerCube map) {
    vec3 offset = surface_offset - lamp_position[lamp];
    float lit = 0;
    for (int i = 0; i < 4; i++)
        lit += step(lamp_gap(map, offset + vec3(on_disc(i, 4, dither(gl_FragCoord.xy)) * 0.4, 0.05)), 0.01);
    return lamp_light(lamp, offset) * (0.25 + 0.75 * max(-normalize(offset).z, 0)) * lit / 4;
}

vec3 light_on_water() {
    vec3 light = fill + sky_colour * daylight;
    if (lamp_count > 0) light += from_lamp(0, lamp_map[0]);
    if (lamp_count > 1) light += from_lamp(1, lamp_map[1]);
    if (lamp_count > 2) light += from_lamp(2, lamp_map[2]);
    if (lamp_count > 3) light += from_lamp(3, lamp_map[3]);
    if (sun_colour.r > 0) light += sun_colour * to_sun.z * step(sun_gap(surface_offset), 0.1);
    return light;
}

void main() {
    vec2 place = gl_FragCoord.xy / textureSize(depths, 0);
    float near = dot(surface_offset, view_forward), far = metres_of(texture(depths, place).r, view_range);
    if (far < near) discard;
    float cosine = abs(normalize(surface_offset).z), depth = abs(surface_offset.z) * (far / near - 1);
    vec2 slope = swell(surface_offset.xy) * smoothstep(0, 0.15, depth);
    vec2 waver = vec2(0.3 * dot(slope, view_right.xy), dot(slope, view_forward.xy)) / view_spread;

    // Light goes down to the bed and comes back up along the refracted ray.
    float path = depth * (1.1 + inversesqrt(1 - (1 - cosine * cosine) / (1.33 * 1.33)));
    vec3 colour = surface_colour.rgb * surface_colour.rgb, hue = colour / max(max(colour.r, colour.g), max(colour.b, 1e-4));
    vec3 clearness = exp(-path * (0.16 + 0.75 * (1 - hue)));
    vec3 below = texture(bed, place).rgb * clearness +
                 (0.1 * hue * hue + 0.5 * colour) / PI * light_on_water() * (1 - exp(-0.4 * path));

    vec3 above = has_mirror ? texture(mirror, place + waver).rgb : 0.3 * light_on_water() / PI;
    float fresnel = 0.04 + 0.96 * pow(1 - cosine, 3.5);
    result = vec4(mix(below, above, fresnel * smoothstep(0, 0.004, depth)), 1);
}
