#!/usr/bin/env bash
# Times the live link of the add-on in build/dist/.
exec "$(dirname "${BASH_SOURCE[0]}")/run.sh" --pattern bench.py
