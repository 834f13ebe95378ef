#pragma once

#include <map>
#include <string>
#include <string_view>

#include "curvecast/client/formats/import.h"

namespace curvecast::http {

// The body of POST /v1/import, which docs/http.md describes.
struct ImportRequest {
  // At least one. No name has a folder.
  std::map<std::string, std::string> bytes_by_name;
  ImportOptions options;
};

// An error names the field. An unknown field is one. It reports its memory to the thread's meter.
[[nodiscard]] Result<ImportRequest> ReadImportRequest(std::string_view json);

}  // namespace curvecast::http
