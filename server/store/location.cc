#include "curvecast/server/store/location.h"

#include "curvecast/server/store/postgres.h"
#include "curvecast/server/store/postgres_store.h"
#include "curvecast/server/store/sqlite_store.h"

namespace curvecast {
namespace {

bool IsUrl(const std::string& location) { return location.find("://") != std::string::npos; }

}  // namespace

Result<std::unique_ptr<SqlStore>> OpenStore(const std::string& location, Access access) {
  if (!IsUrl(location) && (location.find("password=") != std::string::npos ||
                           location.find("dbname=") != std::string::npos)) {
    return InvalidArgument("cannot open the store: name a database by a postgresql:// URL");
  }
  if (!IsUrl(location)) return OpenSqliteStore(location, access);
  if (location.starts_with("postgresql://") || location.starts_with("postgres://")) {
    return OpenPostgresStore(location, access);
  }
  return InvalidArgument("cannot open the store {}: it must be a folder or a postgresql:// URL",
                         StoreLabel(location));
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
