#pragma once

#include <span>
#include <string_view>

namespace curvecast::http {

struct EmbeddedFile {
  // As in "/index.html".
  std::string_view path;
  std::string_view content;
};

// The files of server/web, as they were at the build. embed.cmake writes the definition.
[[nodiscard]] std::span<const EmbeddedFile> EmbeddedFiles();

}  // namespace curvecast::http
