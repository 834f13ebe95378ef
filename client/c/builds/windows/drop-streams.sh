#!/usr/bin/env bash
# Usage: drop-streams.sh ARCHIVE
# Protobuf's functions for C++ streams are never called, but this platform's linker keeps them, and
# with them every stream and locale. This points their references at an instruction that traps.
set -euo pipefail
archive=$1 tools=x86_64-w64-mingw32

"$tools-nm" --undefined-only --format=just-symbols "$archive" |
  grep -E '^_Z(NK?R?|T[VT]N?)?(S[io]|St.*(basic_ios|stream|streambuf|stringbuf|locale|8ios_base[CD]))' |
  sort -u | sed 's/.*/& dropped&/' >"$archive.names"
"$tools-objcopy" "--redefine-syms=$archive.names" "$archive"
awk '{ print ".globl " $2 "\n" $2 ": ud2" }' "$archive.names" | "$tools-as" -o "$archive.traps.o"
"$tools-ar" rs "$archive" "$archive.traps.o"
