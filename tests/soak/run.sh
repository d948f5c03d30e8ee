#!/usr/bin/env bash
# Runs the soak for half an hour, or for SECONDS: optimised, to watch its memory, or under the thread sanitizer.
set -euo pipefail
# shellcheck source=dev
source "$(dirname "$0")/../../dev"

if [[ ! ${1-} =~ ^(memory|threads)$ || ! ${2-1} =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: tests/soak/run.sh memory|threads [SECONDS]" >&2
    exit 2
fi
install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
options=(-G Ninja --log-level=WARNING -DVFR_BUILD_PICTURES=OFF)
if [[ $1 == threads ]]; then
    install_packages clang-19 libclang-rt-19-dev
    options+=(-DCMAKE_C_COMPILER=clang-19 -DVFR_SANITIZE=thread)
fi
cmake -S . -B "build/soak/$1" "${options[@]}"
cmake --build "build/soak/$1" --target test_soak
cd "build/soak/$1"
TSAN_OPTIONS=halt_on_error=1 tests/test_soak "${2-1800}"
