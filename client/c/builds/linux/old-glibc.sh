#!/usr/bin/env bash
# Usage: old-glibc.sh COMPILER VERSION FOLDER
# Makes stand-ins for libc.so.6, libm.so.6 and libpthread.so.0 that have only the symbols of that
# version of glibc. What is linked against them loads there, and a newer symbol fails the link.
# The host's glibc keeps every old symbol with its version, so the list comes from it.
set -euo pipefail
compiler=$1 newest=$2
mkdir -p "$3"
cd "$3"

# Prints "library name version kind" for each symbol, at its last version that is not too new.
symbols() {
  objdump --dynamic-syms "$("$compiler" "-print-file-name=$1")" |
    awk -v library="$1" -v newest="$newest" '
      function rank(version, parts) {
        split(version, parts, ".")
        return parts[1] * 1e6 + parts[2] * 1e3 + parts[3]
      }
      !/\*UND\*|\*ABS\*/ && match($0, /GLIBC_[0-9.]+/) {
        version = substr($0, RSTART + 6, RLENGTH - 6)
        # From 2.32 on, the functions of libpthread moved into libc, and gained a version.
        if (rank(version) >= rank("2.32") && $NF ~ /^(__)?(pthread|sem)_/) moved[$NF] = 1
        if (rank(version) > rank(newest) || rank(version) < rank(best[$NF])) next
        best[$NF] = version
        kind[$NF] = / DO / ? "object" : "function"
      }
      END {
        for (name in kind) print (name in moved ? "libpthread.so.0" : library), name, best[name], kind[name]
      }'
}

{ symbols libc.so.6 && symbols libm.so.6; } | sort >symbols.txt
for library in libc.so.6 libm.so.6 libpthread.so.0; do
  awk -v library="$library" '
    $1 == library {
      printf ".globl %s\n.type %s, @%s\n.size %s, 8\n%s: .quad 0\n", $2, $2, $4, $2, $2 >library ".s"
      names[$3] = names[$3] " " $2 ";"
    }
    END { for (version in names) print "GLIBC_" version " {" names[version] " };" >library ".map" }
  ' symbols.txt
  "$compiler" -shared -nostdlib "-Wl,-soname,$library,--version-script,$library.map,-z,noexecstack" \
    "$library.s" -o "$library"
done
