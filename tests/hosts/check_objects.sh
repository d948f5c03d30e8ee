#!/usr/bin/env bash
# check_objects.sh VFRC LLVM-CONFIG: each target's object has the right format, one export and no imports.
# shellcheck source=tests/hosts/checks.sh
source "$(dirname "$0")/checks.sh"

VFRC=$(realpath "$1")
TOOLS=$("$2" --bindir)
cd "$SCRATCH"

# Noise and sines need floors, and enough of them need a frame that is larger than a page.
cat >rough.cave <<'END'
cave 1
shape rough(p: point) {
  let q = p - (0, 0, 0) m
  length(q) - 4 m + 10 cm * (noise(q / 1 m) + noise(q / 70 cm) + noise(q / 30 cm) + sin(q.x / 1 m))
}
carve { shape: rough() }
END
"$VFRC" emit rough.cave -o rough.vfr

names() {
    "$TOOLS/llvm-nm" --format=just-symbols "$@" | xargs
}

# check TARGET FORMAT [PREFIX OF NAMES] [WHAT THE LINKER DEFINES]
check() {
    "$VFRC" emit rough.vfr -o cave.o --target "$1"
    "$TOOLS/llvm-objdump" -d cave.o >"$1.s"
    expect "$1's format" "$2" "$(sed -n 's/.*file format //p' "$1.s")"
    expect "$1's exports" "${3-}vfr_kernels_cave" "$(names --extern-only --defined-only cave.o)"
    expect "$1's imports" "${4-}" "$(names --undefined-only cave.o)"
}

check x86_64-linux-sse2 elf64-x86-64
check x86_64-linux-avx2 elf64-x86-64
check x86_64-linux-avx512 elf64-x86-64
check x86_64-windows coff-x86-64
check x86_64-macos "mach-o 64-bit x86-64" _
check arm64-linux elf64-littleaarch64
check arm64-macos "mach-o arm64" _
check wasm32 wasm "" "__indirect_function_table __stack_pointer"

widest_register() {
    grep -o '%[xyz]mm' "$1.s" | sort -u | tail -n 1
}

expect "SSE2's registers" %xmm "$(widest_register x86_64-linux-sse2)"
expect "AVX2's registers" %ymm "$(widest_register x86_64-linux-avx2)"
expect "AVX-512's registers" %zmm "$(widest_register x86_64-linux-avx512)"
grep -q 'fmul.*\.4s' arm64-linux.s || fail "Arm's code has no NEON"
grep -q f32x4.mul wasm32.s || fail "WebAssembly's code has no SIMD"
grep -q 'call.*<vfr_probe_stack>' x86_64-windows.s || fail "no frame is large enough to need the stack probe"

sphere=$ROOT/examples/sphere.cave
mkdir a.b
"$VFRC" emit "$sphere" -o 'a.b/2 "é".v1.O' --target x86_64-linux-sse2
expect "the name from an odd file" vfr_kernels_2______v1 "$(names --extern-only a.b/*)"

for target in abacus x86_64 x86_64-linux-avx arm64-linux-avx2 ""; do
    expect_failure "the targets are host, x86_64-linux" "$VFRC" emit "$sphere" -o none.o --target "$target"
done
[[ ! -e none.o ]] || fail "a refused target left a file"
expect_failure "cannot write" "$VFRC" emit "$sphere" -o missing/cave.o
