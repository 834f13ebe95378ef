#!/usr/bin/env bash
# Prints what the package costs beside bare calls of the C library.
exec "$(dirname "${BASH_SOURCE[0]}")/run.sh" --bench
