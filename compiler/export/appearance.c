#include "compiler/export/appearance.h"

#include <math.h>

static const float moss_albedo[3] = {0.068f, 0.1f, 0.03f};

static float mix(float a, float b, float share) {
    return a + (b - a) * share;
}

static float saturate(float x) {
    return x > 0 ? x < 1 ? x : 1 : 0;
}

// Moss takes the flattest ground first, and the pattern frays its edge.
static float moss_cover(float moss, float tone, float upness) {
    float foothold = upness * (0.6f + 0.4f * tone), cover = saturate((foothold - 1 + 0.75f * moss) * 5);
    return cover * cover * (3 - 2 * cover) * saturate(4 * moss);
}

static Appearance unmixed(const VfrMaterial *material, float tone, float upness) {
    float moss = moss_cover(material->moss, tone, upness), wetness = material->wetness * (1 - moss);
    Appearance look = {.roughness = mix(material->roughness, 1, moss) * (1 - 0.6f * wetness * wetness),
                       .wetness = wetness,
                       .lamination = material->lamination * (1 - moss),
                       .pattern_scale = material->pattern_scale};
    for (int k = 0; k < 3; k++) {
        float rock = mix(material->colour[k], material->accent[k], tone) * (1 - 0.4f * material->wetness);
        look.albedo[k] = saturate(mix(rock, moss_albedo[k], moss));
    }
    return look;
}

Appearance appearance_of(const VfrMaterial *materials, VfrSurface surface, const float normal[3]) {
    float tone = surface.tone / 255.0f, share = surface.share / 255.0f;
    Appearance look = unmixed(&materials[surface.material], tone, normal[2]);
    if (!surface.share) return look;
    Appearance other = unmixed(&materials[surface.other], tone, normal[2]);
    for (int k = 0; k < 3; k++) look.albedo[k] = mix(look.albedo[k], other.albedo[k], share);
    look.roughness = mix(look.roughness, other.roughness, share);
    look.wetness = mix(look.wetness, other.wetness, share);
    look.lamination = mix(look.lamination, other.lamination, share);
    look.pattern_scale = mix(look.pattern_scale, other.pattern_scale, share);
    return look;
}

Appearance brightest_appearance(const VfrMaterial *material) {
    Appearance look = unmixed(material, 0, -1), accent = unmixed(material, 1, -1);
    for (int k = 0; k < 3; k++)
        look.albedo[k] =
            fmaxf(fmaxf(look.albedo[k], accent.albedo[k]), material->moss > 0 ? moss_albedo[k] : 0);
    return look;
}

float water_opacity(VfrSurface surface) {
    return mix(0.92f, 0.15f, expf(-0.8f * (float)(surface.tone * VFR_DEPTH_OF_TONE)));
}
