# Writes OUTPUT, a source file that defines EmbeddedFiles() as the FILES under ROOT.
set(entries "")
foreach(file ${FILES})
  file(RELATIVE_PATH path ${ROOT} ${file})
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"/${path}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"curvecast/server/http/embedded_files.h\"

std::span<const curvecast::http::EmbeddedFile> curvecast::http::EmbeddedFiles() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
