#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <utility>

#include "curvecast/core/result.h"

namespace curvecast {

// The folder of an SQLite store, and the files in it. Any thread may call the const methods.
class SqliteFolder {
 public:
  explicit SqliteFolder(const std::filesystem::path& path);
  SqliteFolder(const SqliteFolder&) = delete;
  SqliteFolder& operator=(const SqliteFolder&) = delete;
  ~SqliteFolder();

  [[nodiscard]] const std::filesystem::path& database() const { return database_; }
  // 0 if the file is missing.
  [[nodiscard]] uint64_t DatabaseBytes() const;
  [[nodiscard]] uint64_t LogBytes() const;
  // The room on the disk. It is the largest number if the disk does not say.
  [[nodiscard]] uint64_t FreeBytes() const;

  // Makes the folder if it is missing, for its owner alone, and locks it until this is destroyed or
  // the process dies. Fails if another has the lock.
  [[nodiscard]] Result<> Claim();
  // Makes an empty database file, for its owner alone, if there is none. SQLite gives its other
  // files the same mode.
  [[nodiscard]] Result<> MakeDatabase();

  // Notes which files SQLite has open. It would go on writing to them after they were removed.
  void RememberFiles();
  // Fails with kUnavailable unless those files still have their names.
  [[nodiscard]] Result<> CheckFiles() const;

  // Replaces what is left of those files by the database that `fill` writes into an empty file.
  // Fails, and changes nothing, if other files have taken their names.
  [[nodiscard]] Result<> Refill(const std::function<Result<>(const std::filesystem::path&)>& fill);

 private:
  // A device and an inode, or zeros for a missing file.
  using FileId = std::pair<dev_t, ino_t>;
  [[nodiscard]] static FileId IdOf(const std::filesystem::path& file);

  std::filesystem::path path_;
  std::filesystem::path database_;
  int lock_ = -1;
  FileId locked_;

  mutable std::mutex mutex_;
  std::map<std::filesystem::path, FileId> files_;
  // Whether the log has been told that files are gone.
  mutable bool reported_ = false;
};

}  // namespace curvecast
