#include "curvecast/server/http/web_files.h"

#include <filesystem>
#include <fstream>

#include "curvecast/server/http/embedded_files.h"

namespace curvecast::http {
namespace {

// Empty for a file that is not served.
std::string_view TypeOf(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return {};
}

}  // namespace

std::optional<WebFile> FindWebFile(const std::string& root, std::string_view path) {
  if (path == "/") path = "/index.html";
  const std::string_view type = TypeOf(path);
  // Paths are never decoded, so a dot has no other spelling.
  if (type.empty() || !path.starts_with('/') || path.find("/.") != std::string_view::npos) {
    return std::nullopt;
  }
  if (root.empty()) {
    for (const EmbeddedFile& file : EmbeddedFiles()) {
      if (file.path == path) return WebFile{type, std::string(file.content)};
    }
    return std::nullopt;
  }
  const std::string name = root + std::string(path);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(name, ignored)) return std::nullopt;
  std::ifstream stream(name, std::ios::binary);
  if (!stream) return std::nullopt;
  return WebFile{type, {std::istreambuf_iterator<char>(stream), {}}};
}

}  // namespace curvecast::http
