#pragma once

#include <span>
#include <string_view>

namespace curvecast::http {

struct EmbeddedFile {
  // As in "/index.html".
  std::string_view path;
  std::string_view content;
};

// embed.cmake writes the definitions. Both are empty in a build without the viewer.

// The files of server/web, as they were at the build.
[[nodiscard]] std::span<const EmbeddedFile> PageFiles();

// The JavaScript package that the page imports, with its WebAssembly module, under "/package/".
[[nodiscard]] std::span<const EmbeddedFile> PackageFiles();

}  // namespace curvecast::http
