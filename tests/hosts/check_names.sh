#!/usr/bin/env bash
# check_names.sh LIBVFR.A LIBVFR.SO LIBVFR_JIT.SO: the libraries take no name that is not theirs.
# shellcheck source=tests/hosts/checks.sh
source "$(dirname "$0")/checks.sh"

names() {
    nm --format=just-symbols "$@" | sort -u
}

# The VFR_API functions of some headers, as the preprocessor finds them.
declared_in() {
    grep -hv '^#include' "$@" | cc -E -P -DVFR_API=@ -x c - | tr '\n' ' ' | grep -oP '@[^(]*?\K\w+(?=\()' | sort
}

defined=$(names --extern-only --defined-only "$1")
grep -qx vfr_recipe_load <<<"$defined" || fail "$1 lacks vfr_recipe_load"
expect "names without the prefix" "" "$(grep -v ^vfr_ <<<"$defined")"
expect "names that are kept for object files" "" "$(grep ^vfr_kernels_ <<<"$defined")"
expect "variables" "" "$(nm --format=sysv "$1" | grep -E '\|(\.t?bss|\.t?data|\.data\.rel(\.local)?|\*COM\*)$')"

expect "libvfr's exports" "$(declared_in "$ROOT"/runtime/include/*.h --exclude vfr_jit.h)" \
    "$(names --dynamic --defined-only "$2")"
expect "libvfr_jit's exports" "$(declared_in "$ROOT/runtime/include/vfr_jit.h")" \
    "$(names --dynamic --defined-only "$3")"
expect "what libvfr needs beyond the C library" "" \
    "$(objdump -p "$2" | awk '$1 == "NEEDED" && $2 !~ /^(libc|libm|ld-linux.*)\.so/')"
