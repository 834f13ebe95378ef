#include "curvecast/client/cli/catalog/source.h"

#include <set>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/replica.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {

Result<v1::Moment> Source::MomentOf(const Arguments& arguments) const {
  if (const Client* client = std::get_if<Client>(&from_)) return cli::MomentOf(arguments, *client);
  if (arguments.Has(kOverlay))
    return InvalidArgument("--overlay: needs a server, since a pack holds no overlays");
  v1::Moment moment;
  if (arguments.Has(kAt)) {
    const std::string text = arguments.Text(kAt);
    const auto server_ms = ParseDecimal(text);
    if (!server_ms) {
      return InvalidArgument("--at: with --pack, must be milliseconds since 1970, got {}",
                             Quoted(text));
    }
    moment.set_server_ms(*server_ms);
  }
  if (arguments.Has(kRevision) || !arguments.Has(kAt)) {
    moment.set_revision(arguments.Count(kRevision).value_or(newest_));
  }
  return moment;
}

Result<v1::GetResponse> Source::Get(const v1::GetRequest& request) const {
  if (const Client* client = std::get_if<Client>(&from_)) return GetInBatches(*client, request);
  return std::get<View>(from_).Get(request);
}

Result<v1::ListResponse> Source::List(const std::string& prefix, const v1::Moment& moment) const {
  if (const Client* client = std::get_if<Client>(&from_)) return ListUnder(*client, prefix, moment);
  v1::ListRequest request;
  request.set_prefix(prefix);
  *request.mutable_moment() = moment;
  v1::ListResponse all;
  do {
    const auto page = std::get<View>(from_).List(request);
    if (!page) return Forward(page);
    all.MergeFrom(*page);
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return all;
}

Result<Targets> Source::TargetsOf(const Arguments& arguments, v1::Moment& moment,
                                  bool (*wanted)(std::string_view kind)) const {
  if (!arguments.Has(kRecursive)) return cli::TargetsOf(arguments);
  if (auto ok = RefuseFileFlags(arguments); !ok) return Forward(ok);
  std::vector<std::string> prefixes = arguments.words();
  if (prefixes.empty()) prefixes.emplace_back();
  Targets found;
  std::set<std::string> seen;
  for (const std::string& prefix : prefixes) {
    const auto listed = List(prefix, moment);
    if (!listed) return Forward(listed);
    moment.set_revision(listed->stamp().revision());
    bool any = false;
    for (const v1::AssetSummary& asset : listed->assets()) {
      if (!wanted(asset.kind())) continue;
      any = true;
      if (!seen.insert(asset.name()).second) continue;
      found.names.push_back(asset.name());
      found.targets.emplace_back().set_name(asset.name());
    }
    if (any) continue;
    return Fail(ErrorCode::kNotFound, "no assets{} under {}",
                listed->assets().empty() ? "" : " of a kind that fits", Quoted(prefix));
  }
  return found;
}

Result<Source> SourceOf(const Arguments& arguments) {
  if (!arguments.Has(kPack)) return Source(ClientOf(arguments));
  if (arguments.Has(kServer)) return InvalidArgument("--pack: cannot go with --server");
  const auto replica = Replica::OpenPack(arguments.Text(kPack));
  if (!replica) return Forward(replica);
  auto view = (*replica)->Now();
  if (!view) return Forward(view);
  return Source(std::move(*view), (*replica)->revision().value_or(0));
}

}  // namespace curvecast::cli
