# shellcheck shell=bash
# What the checks of libraries, objects and packages share.
set -euo pipefail
shopt -s inherit_errexit

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
SCRATCH=$(mktemp -d)
export ROOT SCRATCH
trap 'rm -rf "$SCRATCH"' EXIT

fail() {
    echo "error: $*" >&2
    exit 1
}

# expect WHAT EXPECTED FOUND
expect() {
    [[ $2 == "$3" ]] || fail "$1: expected '$2', but found '$3'"
}

# expect_failure TEXT COMMAND...: it must exit with 1, and say this.
expect_failure() {
    local output status=0
    output=$("${@:2}" 2>&1) || status=$?
    [[ $status == 1 && $output == *"$1"* ]] || fail "${*:2} should say '$1', but gave $status and '$output'"
}
