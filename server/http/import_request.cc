#include "curvecast/server/http/import_request.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/conversion/axes.h"
#include "curvecast/client/formats/import/csv/keyframe_columns.h"
#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

Result<> ReadGivenFile(const JsonDocument& file, ImportRequest& request) {
  const std::string name(TextOf(file, "name"));
  if (name.empty() || name.find_first_of(std::string("/\0", 2)) != std::string::npos) {
    return InvalidArgument("name: must be a file's name with no folder, got {}", Quoted(name));
  }
  const auto [entry, is_new] = request.bytes_by_name.try_emplace(name);
  if (!is_new) return InvalidArgument("name: {} is given twice", Quoted(name));
  const JsonDocument& content = MemberOf(file, "content");
  if (content.is_string() &&
      absl::Base64Unescape(content.get_ref<const std::string&>(), &entry->second)) {
    return {};
  }
  return InvalidArgument("content: must be the file's bytes in base64");
}

std::vector<std::string> CommaSeparated(const std::string& text) {
  std::vector<std::string> words = absl::StrSplit(text, ',');
  for (std::string& word : words) word = std::string(Trim(word));
  return words;
}

// These are written as the flags of `curvecast put` are.
Result<> ReadTextOption(std::string_view key, const std::string& text, ImportOptions& options) {
  const auto wrong = [&](std::string_view wanted) {
    return InvalidArgument("must be {}, got {}", wanted, Quoted(text));
  };
  if (key == "prefix") {
    options.prefix = text;
  } else if (key == "columns") {
    options.columns = CommaSeparated(text);
  } else if (key == "axes") {
    auto axes = ParseAxes(CommaSeparated(text));
    if (!axes) return Forward(axes);
    options.axes = std::move(*axes);
  } else if (key == "time_unit") {
    options.time_unit = ParseTimeUnit(text);
    if (!options.time_unit) return wrong("s, ms, us, ns, min or a frame rate such as 30fps");
  } else if (key == "as") {
    if (text != "spline" && text != "track") return wrong("spline or track");
    options.table_as = text == "spline" ? TableAs::kSpline : TableAs::kTrack;
  } else if (key == "tag_frames") {
    if (text != "name" && text != "position") return wrong("name or position");
    options.tag_frames = text == "name" ? TagFrames::kByName : TagFrames::kByPosition;
  } else {
    return InvalidArgument("there is no such field");
  }
  return {};
}

Result<> ReadImportOption(std::string_view key, const JsonDocument& value, ImportOptions& options) {
  if (key == "closed") {
    if (!value.is_boolean()) return InvalidArgument("must be true or false, got {}", Shown(value));
    options.closed = value.get<bool>();
  } else if (key == "scale") {
    options.scale = NumberIn(value).value_or(0);
    if (options.scale <= 0) return InvalidArgument("must be positive, got {}", Shown(value));
  } else if (!value.is_string() || value.get_ref<const std::string&>().size() > kMaxOptionBytes) {
    return InvalidArgument("must be a string of at most {} bytes", kMaxOptionBytes);
  } else {
    return ReadTextOption(key, value.get<std::string>(), options);
  }
  return {};
}

}  // namespace

Result<ImportRequest> ReadImportRequest(std::string_view json) {
  // The text is copied as it is parsed and decoded. Each further value, which takes a comma or a
  // bracket, costs far more than its text.
  constexpr size_t kCopies = 3;
  constexpr size_t kValueBytes = 256;
  const auto values =
      std::ranges::count_if(json, [](char c) { return c == ',' || c == '[' || c == '{'; });
  internal::Hold(kCopies * json.size() + kValueBytes * static_cast<size_t>(values));
  const Result<JsonDocument> document = ParseJson(json);
  if (!document) return Forward(document);

  const JsonDocument& files = MemberOf(*document, "files");
  if (!files.is_array() || files.empty() || files.size() > kMaxImportedFiles) {
    return InvalidArgument("files: must be a list of 1 to {} files", kMaxImportedFiles);
  }
  ImportRequest request;
  for (size_t i = 0; i < files.size(); ++i) {
    const Result<> read = ReadGivenFile(files[i], request);
    if (!read) return Forward(read, fmt::format("files[{}]", i));
  }
  for (const auto& [key, value] : document->items()) {
    if (key == "files") continue;
    if (auto read = ReadImportOption(key, value, request.options); !read) return Forward(read, key);
  }
  return request;
}

}  // namespace curvecast::http
