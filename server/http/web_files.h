#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace curvecast::http {

struct WebFile {
  std::string_view type;
  std::string content;
};

// The file of the viewer at a request's `path`: from the folder `root`, or from the program itself
// if that is empty. "/" is index.html. The JavaScript package is the program's own unless `root`
// has one. Only .html, .js, .css, .svg and .wasm files are found, and none with a part of its path
// that starts with a dot.
[[nodiscard]] std::optional<WebFile> FindWebFile(const std::string& root, std::string_view path);

}  // namespace curvecast::http
