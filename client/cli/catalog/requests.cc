#include "curvecast/client/cli/catalog/requests.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/instants.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

std::string Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string FlagOrVariable(const Arguments& arguments, const Flag& flag, const char* variable) {
  return arguments.Text(flag).empty() ? Variable(variable) : arguments.Text(flag);
}

}  // namespace

Result<> CheckNames(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (auto checked = CheckName(name); !checked) return Forward(checked, "asset " + Quoted(name));
  }
  return {};
}

Client ClientOf(const Arguments& arguments) { return Client(ClientOptionsOf(arguments)); }

ClientOptions ClientOptionsOf(const Arguments& arguments) {
  ClientOptions options;
  if (std::string address = FlagOrVariable(arguments, kServer, "CURVECAST_SERVER");
      !address.empty()) {
    options.address = std::move(address);
  }
  options.token_file = FlagOrVariable(arguments, kTokenFile, "CURVECAST_TOKEN_FILE");
  if (options.token_file.empty()) options.token = Variable("CURVECAST_TOKEN");
  // Only a clear no turns TLS off, so that a misspelling cannot send a token in the clear.
  const std::string tls = Lower(Variable("CURVECAST_TLS"));
  const std::set<std::string> noes = {"", "0", "false", "no", "off"};
  options.tls = arguments.Has(kTls) || !noes.contains(tls);
  options.tls_ca_file = FlagOrVariable(arguments, kTlsCa, "CURVECAST_TLS_CA");
  options.client_cert_file = FlagOrVariable(arguments, kClientCert, "CURVECAST_CLIENT_CERT");
  options.client_key_file = FlagOrVariable(arguments, kClientKey, "CURVECAST_CLIENT_KEY");
  return options;
}

Result<v1::Moment> MomentOf(const Arguments& arguments, const Present& present) {
  const auto server_ms = InstantOf(arguments, kAt, present);
  if (!server_ms) return Forward(server_ms);
  v1::Moment moment;
  if (*server_ms) moment.set_server_ms(**server_ms);
  if (const auto revision = arguments.Count(kRevision)) moment.set_revision(*revision);
  return moment;
}

Result<v1::Axis::Kind> AxisOf(const Arguments& arguments) {
  if (!arguments.Has(kBy)) return v1::Axis::NATURAL;
  constexpr std::array kAxes = {v1::Axis::DISTANCE, v1::Axis::U, v1::Axis::TIME_MS,
                                v1::Axis::DISTANCE_FRACTION, v1::Axis::U_FRACTION};
  const auto chosen =
      Choose(kBy, arguments.Text(kBy), {"distance", "u", "time", "fraction", "u-fraction"});
  if (!chosen) return Forward(chosen);
  return kAxes[*chosen];
}

Result<v1::ListResponse> ListUnder(const Client& client, const std::string& prefix,
                                   const v1::Moment& moment) {
  if (!IsUtf8(prefix)) return InvalidArgument("prefix: must be UTF-8, got {}", Quoted(prefix));
  v1::ListRequest request;
  request.set_prefix(prefix);
  *request.mutable_moment() = moment;
  return client.List(request);
}

Result<std::vector<std::string>> NamesOf(const Arguments& arguments, const Client& client,
                                         v1::Moment& moment) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  const auto add = [&](const std::string& name) {
    if (seen.insert(name).second) names.push_back(name);
  };
  for (const std::string& word : arguments.words()) {
    if (!arguments.Has(kRecursive)) {
      add(word);
      continue;
    }
    const auto listed = ListUnder(client, word, moment);
    if (!listed) return Forward(listed);
    if (listed->assets().empty()) {
      return Fail(ErrorCode::kNotFound, "no assets under {}", Quoted(word));
    }
    moment.set_revision(listed->stamp().revision());
    for (const v1::AssetSummary& asset : listed->assets()) add(asset.name());
  }
  if (auto checked = CheckNames(names); !checked) return Forward(checked);
  return names;
}

std::vector<Flag> WithTargetFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kRevision, kAt, kOverlay, kPack, kFile});
  return WithFileImportFlags(std::move(flags));
}

}  // namespace curvecast::cli
