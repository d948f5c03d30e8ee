#!/usr/bin/env bash
# check_headers.sh COMPILER: each public header stands alone, as strict C99 and as C++.
# shellcheck source=tests/hosts/checks.sh
source "$(dirname "$0")/checks.sh"

for header in "$ROOT"/runtime/include/*.h; do
    for standard in c99 c++11 c++20; do
        language=${standard%%[0-9]*}
        [[ $language == c ]] && warnings=-Wstrict-prototypes || warnings=-Wold-style-cast
        "$1" -fsyntax-only -x "$language" -std="$standard" -pedantic-errors -Werror -Wall -Wextra -Wconversion \
            -Wshadow -Wundef "$warnings" -include "$header" -include "$header" /dev/null
    done
done
