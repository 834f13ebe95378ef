#include "curvecast/server/store/postgres_url.h"

#include <libpq-fe.h>

#include <memory>

namespace curvecast {

Result<> CheckPostgresUrl(const std::string& url) {
  const std::string_view address = std::string_view(url).substr(url.find("://") + 3);
  const size_t at = address.rfind('@', address.find_last_of('?'));
  if (at != address.npos && address.find_first_of("/@") < at) {
    return InvalidArgument(R"(write "/" as %2F and "@" as %40 in a user's name or password)");
  }
  // libpq's message about a bad URL would quote it, password and all.
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!options) return InvalidArgument("it is not a URL that libpq can read");
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    const std::string_view key = option->keyword;
    const std::string_view value = option->val != nullptr ? option->val : "";
    if (key == "port" && value.find_first_not_of("0123456789,") != value.npos) {
      return InvalidArgument(R"(its port is not a number; a password needs an "@" after it)");
    }
    if (!key.ends_with("password") && value.find("password=") != value.npos) {
      return InvalidArgument(R"(put "?" before its first parameter, and "&" before the others)");
    }
  }
  return {};
}

std::string WithoutSecrets(std::string_view url) {
  const size_t start = url.find("://") + 3;
  std::string_view rest = url.substr(start);
  // A password may hold a "?", and a parameter an "@": in doubt, show nothing.
  const size_t at = rest.rfind('@');
  if (at != rest.npos) rest = rest.find('?') < at ? "" : rest.substr(at + 1);
  return fmt::format("{}{}", url.substr(0, start), rest.substr(0, rest.find('?')));
}

}  // namespace curvecast
