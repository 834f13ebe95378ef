#!/usr/bin/env bash
# Usage: assemble.sh SOURCE.s OBJECT
# The linker drops or merges only the sections that are marked "link once", and GCC marks only those
# of inline functions and templates. This marks those of the other functions and variables too.
set -euo pipefail

# GCC 12 spills AVX vectors with aligned moves, though Windows aligns the stack to only 16 bytes.
awk '
  is_new && $1 != ".linkonce" { print "\t.linkonce discard" }
  { is_new = $1 == ".section" && $2 ~ /^\.(text|data|rdata)\$_Z/ && !seen[$2]++; print }
' "$1" | x86_64-w64-mingw32-as -mbig-obj -muse-unaligned-vector-move -o "$2"
rm "$1"
