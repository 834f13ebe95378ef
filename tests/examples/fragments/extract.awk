# Usage: awk -v out=FOLDER -f extract.awk PAGE...
# Writes each C and C++ block of the pages to FOLDER/PAGE/HEADING.inc, and a heading's later ones to
# HEADING-2.inc and so on. Their #include lines go to includes_c.h and includes_cpp.h instead. The
# default addresses become `server_address` and `server_url`, since a test's server has free ports.

FNR == 1 {
  page = FILENAME
  gsub(/^.*\/|\.md$/, "", page)
}

/^```/ {
  fenced = !fenced
  file = ""
  if ($0 !~ /^```(c|cpp)$/) next
  includes = out "/includes_" substr($0, 4) ".h"
  count = ++seen[page, heading]
  system("mkdir -p '" out "/" page "'")
  file = out "/" page "/" heading (count > 1 ? "-" count : "") ".inc"
  # So that the compiler names the page's line.
  printf "#line %d \"%s\"\n", FNR + 1, FILENAME > file
  next
}

!fenced && /^#+ / {
  heading = tolower($0)
  gsub(/^#+ |[^a-z0-9 -]/, "", heading)
  gsub(/ /, "-", heading)
}

file != "" {
  if (/^#include/) {
    print > includes
    $0 = ""
  }
  gsub(/"127\.0\.0\.1:7420"/, "server_address")
  gsub(/"http:\/\/127\.0\.0\.1:7421"/, "server_url")
  print > file
}
