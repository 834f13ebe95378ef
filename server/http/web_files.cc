#include "curvecast/server/http/web_files.h"

#include <filesystem>
#include <fstream>
#include <utility>

#include "curvecast/server/http/embedded_files.h"

namespace curvecast::http {
namespace {

// Empty for a file that is not served.
std::string_view TypeOf(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".svg")) return "image/svg+xml";
  if (path.ends_with(".wasm")) return "application/wasm";
  return {};
}

std::optional<std::string> ContentAmong(std::span<const EmbeddedFile> files,
                                        std::string_view path) {
  for (const EmbeddedFile& file : files) {
    if (file.path == path) return std::string(file.content);
  }
  return std::nullopt;
}

std::optional<std::string> ContentOnDisk(const std::string& name) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(name, ignored)) return std::nullopt;
  std::ifstream stream(name, std::ios::binary);
  if (!stream) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(stream), {});
}

}  // namespace

std::optional<WebFile> FindWebFile(const std::string& root, std::string_view path) {
  if (path == "/") path = "/index.html";
  const std::string_view type = TypeOf(path);
  // Paths are never decoded, so a dot has no other spelling.
  if (type.empty() || !path.starts_with('/') || path.find("/.") != std::string_view::npos) {
    return std::nullopt;
  }
  auto content =
      root.empty() ? ContentAmong(PageFiles(), path) : ContentOnDisk(root + std::string(path));
  if (!content) content = ContentAmong(PackageFiles(), path);
  if (!content) return std::nullopt;
  return WebFile{type, std::move(*content)};
}

}  // namespace curvecast::http
