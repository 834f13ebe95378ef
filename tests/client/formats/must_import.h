#pragma once

#include <stdexcept>

#include "curvecast/client/formats/import.h"

namespace curvecast {

// What a file holds. An error fails the test with its message.
inline Imported MustImport(std::string_view bytes, const ImportOptions& options = {},
                           const std::filesystem::path& path = "f") {
  Result<Imported> imported = ImportBytes(bytes, path, options);
  if (!imported) throw std::runtime_error(imported.error().message);
  return std::move(*imported);
}

// Why a file is refused, or nothing if it is not.
inline std::string ImportError(std::string_view bytes, const std::filesystem::path& path = "f") {
  const Result<Imported> imported = ImportBytes(bytes, path, {});
  return imported ? "" : imported.error().message;
}

}  // namespace curvecast
