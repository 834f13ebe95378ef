#include "curvecast/server/store/location.h"

#include "curvecast/server/store/postgres_store.h"
#include "curvecast/server/store/postgres_url.h"
#include "curvecast/server/store/sqlite_store.h"

namespace curvecast {
namespace {

bool IsUrl(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}

// Taken for a folder, a mistyped database would start an empty store, named for its password.
bool ResemblesDatabase(std::string_view location) {
  const auto has = [&](std::string_view part) { return location.find(part) != location.npos; };
  const bool has_password = location.find('@', location.find(':')) != location.npos;
  // As in postgres:/host, user@host, host:5432 and host=name.
  const std::string_view first_part = location.substr(0, location.find('/'));
  return has_password || has("password=") || has("dbname=") || has("://") ||
         first_part.find_first_of(":@=") != location.npos || location.starts_with("postgres//") ||
         location.starts_with("postgresql//");
}

}  // namespace

Result<std::unique_ptr<SqlStore>> OpenStore(const std::string& location, Access access) {
  if (IsUrl(location)) return OpenPostgresStore(location, access);
  if (!ResemblesDatabase(location)) return OpenSqliteStore(location, access);
  return InvalidArgument(
      "cannot open the store: it must be a folder or a postgresql:// URL, and looks like a "
      "mistyped "
      "URL; if it is a folder, start it with ./ or give it a plainer name");
}

std::string StoreLabel(const std::string& location) {
  return IsUrl(location) ? WithoutSecrets(location) : location;
}

Result<RevisionRange> CopyStore(const std::string& from, const std::string& to) {
  const auto source = OpenStore(from, Access::kRead);
  if (!source) return Forward(source);
  const auto destination = OpenStore(to);
  if (!destination) return Forward(destination);
  auto copied = (*destination)->CopyFrom(**source);
  if (copied) return copied;
  return Forward(copied, fmt::format("cannot copy {} to {}", StoreLabel(from), StoreLabel(to)));
}

}  // namespace curvecast
