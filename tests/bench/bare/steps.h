#pragma once

// The steps that no publish can do without, with nothing around them.

#include <cstring>
#include <filesystem>
#include <string_view>

#include "curvecast/core/motion/path.h"
#include "curvecast/server/store/sqlite.h"

namespace curvecast::bare {

// A new database with one table and no index.
inline Result<Sqlite> OpenLog(const std::filesystem::path& file) {
  auto database = Sqlite::Open(file);
  if (!database) return database;
  const Result<> made = database->RunScript(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (record BLOB)");
  if (!made) return Forward(made);
  return database;
}

inline Result<> Commit(Sqlite& log, std::string_view record) {
  return log.Run("INSERT INTO log VALUES (?)", {record});
}

// `bytes` are 3D points, as they lie in memory.
inline Result<Path<Vec3>> CompilePoints(std::string_view bytes) {
  SplineSpec<Vec3> spec;
  spec.points.resize(bytes.size() / sizeof(Vec3));
  std::memcpy(spec.points.data(), bytes.data(), spec.points.size() * sizeof(Vec3));
  return Path<Vec3>::Create(spec);
}

}  // namespace curvecast::bare
