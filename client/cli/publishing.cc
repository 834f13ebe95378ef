#include "curvecast/client/cli/publishing.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include "curvecast/client/cli/command.h"
#include "curvecast/client/cli/json.h"
#include "curvecast/client/cli/output.h"
#include "curvecast/client/cli/text.h"
#include "curvecast/client/formats/text.h"
#include "curvecast/core/world/name.h"

namespace curvecast::cli {
namespace {

constexpr Flag kLead{"lead", Flag::kNumber, "MS",
                     "Take effect this long from now, 0 to 2000. Default: the server's, normally "
                     "250."};
constexpr Flag kDryRun{"dry-run", Flag::kSwitch, "",
                       "Check everything and say what would change, but change nothing."};
constexpr Flag kNote{"note", Flag::kText, "TEXT", "Why, for the history."};
constexpr Flag kAuthor{"author", Flag::kText, "NAME",
                       "Who, for the history. Default: your login name."};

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
    rows.push_back({Lower(v1::Change::Kind_Name(change.kind())), change.name()});
  }
  return Table(rows) + (dry_run
                            ? fmt::format("Dry run: the catalog stays at revision {}.\n", revision)
                            : fmt::format("Revision {} is in effect.\n", revision));
}

}  // namespace

std::vector<Flag> WithPublishFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kLead, kDryRun, kNote, kAuthor});
  return flags;
}

Result<> Publish(const Arguments& arguments, const Client& client, v1::PublishRequest request) {
  if (const auto lead_ms = arguments.Number(kLead)) request.set_lead_ms(*lead_ms);
  request.set_dry_run(arguments.Has(kDryRun));
  request.set_note(arguments.Text(kNote));
  request.set_author(arguments.Has(kAuthor) ? arguments.Text(kAuthor) : LoginName());

  const auto published = client.Publish(request);
  if (!published) return Forward(published);
  if (!request.dry_run()) WaitUntilInEffect(*published);

  if (!arguments.Has(kJson)) return Print(Describe(*published, request.dry_run()));
  JsonMembers members = MembersOf(*published);
  members.emplace_back("dry_run", request.dry_run() ? "true" : "false");
  return PrintJson(members);
}

}  // namespace curvecast::cli
