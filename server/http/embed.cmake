# Writes OUTPUT, a source file that defines FUNCTION() as the FILES, each served at that one of PATHS.
set(entries "")
foreach(file path IN ZIP_LISTS FILES PATHS)
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      EmbeddedFile{\"${path}\", {\"${escaped}\", ${size}}},\n")
endforeach()
list(LENGTH FILES count)
file(WRITE ${OUTPUT} "#include <array>

#include \"curvecast/server/http/embedded_files.h\"

std::span<const curvecast::http::EmbeddedFile> curvecast::http::${FUNCTION}() {
  static constexpr std::array<EmbeddedFile, ${count}> kFiles = {
${entries}  };
  return kFiles;
}
")
