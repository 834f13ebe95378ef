#pragma once

#include <optional>
#include <string>

#include "curvecast/server/store/sqlite.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/postgres_process.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {

// Somewhere for a new store of a kind: "sqlite" or "postgres".
struct Place {
  explicit Place(const std::string& kind)
      : location(kind == "sqlite" ? (folder.path() / "store").string() : database.emplace().url()) {
  }

  // Runs statements behind the store's back.
  void Run(const std::string& sql) const {
    if (!database) return Must(Open().RunScript(sql.c_str()));
    database->Query("SET search_path = curvecast; " + sql);
  }
  // The number that a query gives.
  [[nodiscard]] uint64_t Count(const std::string& query) const {
    if (!database) return Must(Open().ReadInteger(query.c_str()));
    const std::string printed = database->Query("SET search_path = curvecast; " + query);
    return std::stoull(printed.substr(printed.find_first_of("0123456789")));
  }
  void SetFormat(int version) const {
    Run((database ? "UPDATE head SET format = " : "PRAGMA user_version = ") +
        std::to_string(version));
  }

  ScratchFolder folder;
  std::optional<PostgresProcess> database;
  std::string location;

 private:
  [[nodiscard]] Sqlite Open() const { return Must(Sqlite::Open(location + "/catalog.sqlite")); }
};

}  // namespace curvecast
