#include "curvecast/core/world/assets/name.h"

#include <algorithm>

namespace curvecast {
namespace {

struct Character {
  char32_t code = 0;
  size_t size = 0;  // 0 where the bytes are not UTF-8.
};

Character FirstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return {};
  char32_t code = lead & (0x7FU >> size);
  for (size_t i = 1; i < size; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0U) != 0x80) return {};
    code = (code << 6U) | (byte & 0x3FU);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (overlong || surrogate || code > 0x10FFFF) return {};
  return {code, size};
}

bool IsControl(char32_t code) { return code < 0x20 || (code >= 0x7F && code <= 0x9F); }

// The rule that `name` breaks, or null.
const char* BrokenRule(std::string_view name) {
  if (name.empty() || name.size() > kMaxNameBytes) return "must be 1 to 255 bytes long";
  for (std::string_view rest = name; !rest.empty();) {
    const Character character = FirstCharacter(rest);
    if (character.size == 0) return "must be UTF-8";
    if (IsControl(character.code)) return "must not hold control characters";
    rest.remove_prefix(character.size);
  }
  for (size_t start = 0; start <= name.size();) {
    const size_t end = std::min(name.find('/', start), name.size());
    const std::string_view part = name.substr(start, end - start);
    if (part.empty()) return "must not start or end with a slash, or have two in a row";
    if (part == "." || part == "..") return R"(must not have "." or ".." as a part)";
    start = end + 1;
  }
  return nullptr;
}

}  // namespace

Result<> CheckName(std::string_view name) {
  if (const char* rule = BrokenRule(name)) return InvalidArgument("{}, got {}", rule, Quoted(name));
  return {};
}

Result<> CheckPrefix(std::string_view prefix) {
  if (FolderOf(prefix).empty()) return {};
  const Result<> valid = CheckName(FolderOf(prefix));
  return valid ? valid : Forward(valid, "prefix " + Quoted(prefix));
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t size = FirstCharacter(text).size;
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

std::string_view FolderOf(std::string_view prefix) {
  if (prefix.ends_with('/')) prefix.remove_suffix(1);
  return prefix;
}

bool IsUnder(std::string_view name, std::string_view prefix) {
  const std::string_view folder = FolderOf(prefix);
  if (folder.empty()) return true;
  return name.starts_with(folder) && (name.size() == folder.size() || name[folder.size()] == '/');
}

std::string JoinName(std::string_view prefix, std::string_view name) {
  const std::string_view folder = FolderOf(prefix);
  return folder.empty() ? std::string(name) : fmt::format("{}/{}", folder, name);
}

std::string Quoted(std::string_view text) {
  // gRPC carries a message in a header, and stock clients refuse headers over 8 KiB.
  constexpr size_t kMostBytes = 300;
  std::string quoted = "\"";
  while (!text.empty() && quoted.size() < kMostBytes) {
    const Character character = FirstCharacter(text);
    const bool plain = character.size > 0 && !IsControl(character.code);
    const size_t size = plain ? character.size : 1;
    if (plain) {
      quoted += text.substr(0, size);
    } else {
      quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(size);
  }
  return quoted + (text.empty() ? "\"" : "\"...");
}

Result<> CheckMarkerName(size_t i, std::string_view name) {
  if (!name.empty() && name.size() <= kMaxNameBytes) return {};
  return InvalidArgument("markers[{}].name: must be 1 to {} bytes, got {}", i, kMaxNameBytes,
                         name.size());
}

std::string AssetLabel(std::string_view name) {
  return name.empty() ? "inline asset" : "asset " + Quoted(name);
}

}  // namespace curvecast
