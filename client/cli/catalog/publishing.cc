#include "curvecast/client/cli/catalog/publishing.h"

#include <pwd.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>

#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kLead{"lead", Flag::kNumber, "MS",
                     "Take effect this long from now, 0 to 2000. Default: the server's, normally "
                     "250."};
constexpr Flag kBlend{
    "blend", Flag::kNumber, "MS",
    "Let the movers and tracks that change glide to their new values over this long."};
constexpr Flag kNote{"note", Flag::kText, "TEXT", "Why, for the history."};

std::string LoginName() {
  for (const char* variable : {"LOGNAME", "USER"}) {
    const char* const name = std::getenv(variable);
    if (name != nullptr && *name != '\0' && IsUtf8(name)) return name;
  }
  const passwd* const user = getpwuid(getuid());
  return user != nullptr && IsUtf8(user->pw_name) ? user->pw_name : "";
}

std::string Describe(const v1::PublishResponse& published, bool dry_run) {
  const uint64_t revision = published.stamp().revision();
  if (published.changes().empty()) {
    return fmt::format("Nothing {}. The catalog is at revision {}.\n",
                       dry_run ? "would change" : "changed", revision);
  }
  std::vector<Row> rows;
  for (const v1::Change& change : published.changes()) {
    rows.push_back({Verb(change), change.name()});
  }
  if (published.more_changes() > 0)
    rows.push_back({"and", fmt::format("{} more", published.more_changes())});
  return Table(rows) + (dry_run
                            ? fmt::format("Dry run: the catalog stays at revision {}.\n", revision)
                            : fmt::format("Revision {} is in effect.\n", revision));
}

Result<> SetExpectations(const Arguments& arguments, v1::PublishRequest& request) {
  for (const std::string& text : arguments.Texts(kExpect)) {
    const size_t equals = text.rfind('=');
    const bool named = equals != std::string::npos;
    const std::string_view digits = std::string_view(text).substr(named ? equals + 1 : 0);
    uint64_t revision = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), revision);
    if (error != std::errc() || end != digits.end()) {
      return InvalidArgument("--expect: must be a revision or NAME=REVISION, got {}", Quoted(text));
    }
    if (!named && request.puts_size() + request.deletes_size() != 1) {
      return InvalidArgument("--expect: say which asset, as in --expect NAME={}", revision);
    }
    const std::string name = named                    ? text.substr(0, equals)
                             : request.puts().empty() ? request.deletes(0)
                                                      : request.puts(0).name();
    (*request.mutable_expected_revisions())[name] = revision;
  }
  return {};
}

}  // namespace

std::string Verb(const v1::Change& change) {
  // A clock has been operated, or a mover given a new phase.
  return change.kind() == v1::Change::STATE ? "set" : Lower(v1::Change::Kind_Name(change.kind()));
}

std::vector<Flag> WithPublishFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kLead, kDryRun, kNote, kAuthor});
  return flags;
}

std::vector<Flag> WithEditFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kBlend, kRestart});
  return WithPublishFlags(std::move(flags));
}

Result<> SetPublishFlags(const Arguments& arguments, v1::PublishRequest& request) {
  if (const auto lead_ms = arguments.Number(kLead)) request.set_lead_ms(*lead_ms);
  request.set_blend_ms(arguments.Number(kBlend).value_or(0));
  request.set_restart(arguments.Has(kRestart));
  request.set_dry_run(arguments.Has(kDryRun));
  if (arguments.Has(kNote)) request.set_note(arguments.Text(kNote));
  request.set_author(arguments.Has(kAuthor) ? arguments.Text(kAuthor) : LoginName());
  if (arguments.Has(kRequestId)) request.set_request_id(arguments.Text(kRequestId));
  return SetExpectations(arguments, request);
}

Result<v1::PublishResponse> PublishAndWait(const Arguments& arguments, const Client& client,
                                           v1::PublishRequest request) {
  if (auto set = SetPublishFlags(arguments, request); !set) return Forward(set);
  auto published = client.Publish(request);
  if (published && !request.dry_run()) WaitUntilInEffect(*published);
  return published;
}

Result<> Publish(const Arguments& arguments, const Client& client, v1::PublishRequest request) {
  const auto published = PublishAndWait(arguments, client, std::move(request));
  if (!published) return Forward(published);
  return PrintPublished(arguments, *published);
}

Result<> PrintPublished(const Arguments& arguments, const v1::PublishResponse& published) {
  const bool dry_run = arguments.Has(kDryRun);
  if (!arguments.Has(kJson)) return Print(Describe(published, dry_run));
  JsonMembers members = MembersOf(published);
  members.emplace_back("dry_run", dry_run ? "true" : "false");
  return PrintJson(members);
}

}  // namespace curvecast::cli
