#!/usr/bin/env bash
# Runs the tests on an instrumented build, and prints the share of lines that they reach in each folder.
# Arguments go to pytest, and SKIPPED_TESTS may be a pattern for ctest. build/coverage/html has each line.
set -euo pipefail
# shellcheck source=dev
source "$(dirname "$0")/../dev"

FOLDER=build/coverage

install_test_tools
install_packages clang-19 llvm-19 libclang-rt-19-dev
CC=clang-19 build_in "$FOLDER" -DCMAKE_BUILD_TYPE=Coverage \
    -DCMAKE_C_FLAGS_COVERAGE="-O1 -fprofile-instr-generate -fcoverage-mapping"
rm -rf "$FOLDER/profiles"
status=0
LLVM_PROFILE_FILE=$PWD/$FOLDER/profiles/%4m.profraw test_in "$FOLDER" "$@" || status=$?

llvm-profdata-19 merge --sparse --failure-mode=all -o "$FOLDER/tests.profdata" "$FOLDER/profiles"
mapfile -t programs < <(find "$FOLDER/tests" -maxdepth 1 -name 'test_*' -printf '--object=%p\n')
subject=("--instr-profile=$FOLDER/tests.profdata" "$FOLDER/bin/vfrc" "${programs[@]}" --sources lang runtime compiler)
llvm-cov-19 show --format=html "--output-dir=$FOLDER/html" "${subject[@]}"
llvm-cov-19 export --format=lcov --skip-functions --skip-branches "${subject[@]}" | awk -F: -v root="$PWD/" '
    $1 == "SF" { split(substr($0, 4 + length(root)), parts, "/") }
    $1 == "LF" { lines[parts[1]] += $2; lines[parts[1] "/" parts[2]] += $2 }
    $1 == "LH" { reached[parts[1]] += $2; reached[parts[1] "/" parts[2]] += $2 }
    END { for (name in lines) if (lines[name]) printf "%-24s %5.1f%% of %5d lines\n", name, 100 * reached[name] / lines[name], lines[name] }
' | sort
exit "$status"
