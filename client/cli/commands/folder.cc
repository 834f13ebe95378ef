// The commands that keep a folder and the catalog in step: push and pull.
#include <algorithm>
#include <atomic>
#include <csignal>

#include "curvecast/client/cli/catalog/overlays.h"
#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/folder/pull.h"
#include "curvecast/client/cli/folder/push.h"
#include "curvecast/client/cli/folder/save_watcher.h"
#include "curvecast/client/cli/input/import_flags.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast::cli {
namespace {

constexpr Flag kFolderPrefix{
    "prefix", Flag::kText, "FOLDER",
    "The catalog's folder that DIR stands for, or / for the whole catalog. "
    "Default: as its settings say, or the one last used, or else the whole catalog."};
constexpr Flag kWatch{"watch", Flag::kSwitch, "", "Push again after every save, until Ctrl-C."};
constexpr Flag kPrune{"prune", Flag::kSwitch, "",
                      "Delete the assets that DIR had and has no more, but never a clock."};
constexpr Flag kPushForce{"force", Flag::kSwitch, "",
                          "Overwrite live edits. With --watch, only those made before the start."};
constexpr Flag kPullForce{"force", Flag::kSwitch, "",
                          "In a conflict take the live version, keeping a copy of your file, and "
                          "bring back what was deleted from DIR."};
constexpr Flag kPullDryRun{"dry-run", Flag::kSwitch, "",
                           "Say what would change, but write nothing."};
constexpr Flag kVerbose{"verbose", Flag::kSwitch, "", "Say why each other file is passed over."};

std::atomic<bool> stop_asked = false;

// The first signal lets a push in progress finish, and a second one ends the program.
void StopOnSignals() {
  struct sigaction action {};
  action.sa_handler = [](int) { stop_asked = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

Result<Workspace> OpenWorkspace(const Arguments& arguments) {
  const Path root = arguments.words()[0];
  const std::string server = ClientOptionsOf(arguments).address;
  const std::string last = Ledger::LastPrefix(root, server);
  const bool is_given = arguments.Has(kFolderPrefix);
  const auto settings = FolderSettings::Read(root);
  if (!settings) return Forward(settings);
  const std::string& shared = settings->prefix();
  // Someone who works in a sandbox must not be moved out of it unasked, nor kept in it unawares.
  if (!is_given && !shared.empty() && !last.empty() && last != shared) {
    return InvalidArgument("the prefix was {} last time, but {} says {}; choose with --prefix",
                           Quoted(last), (root / kSettingsFile).string(), Quoted(shared));
  }
  const std::string& usual = shared.empty() ? last : shared;
  const std::string prefix(FolderOf(is_given ? arguments.Text(kFolderPrefix) : usual));
  if (auto valid = CheckName(prefix); !valid && !prefix.empty()) return Forward(valid, "--prefix");
  if (!is_given && shared.empty() && !last.empty()) {
    PrintAside(fmt::format(
        "note: using the prefix {}, as last time. For the whole catalog, add --prefix /",
        Quoted(prefix)));
  } else if (prefix != last && !last.empty()) {
    PrintAside(fmt::format("note: using {}, where last time the prefix was {}",
                           prefix.empty() ? "the whole catalog" : "the prefix " + Quoted(prefix),
                           Quoted(last)));
  }
  if (auto options = ImportOptionsOf(arguments); !options) return Forward(options);
  return Workspace(SourceFiles(root, prefix, arguments), ClientOf(arguments), server);
}

std::vector<std::string> LinesOf(const Arguments& arguments, const Findings& findings) {
  std::vector<std::string> lines;
  if (arguments.Has(kVerbose)) {
    for (const std::string& reason : findings.passed_over)
      lines.push_back("passed over: " + reason);
  }
  for (const std::string& note : findings.notes) lines.push_back("note: " + note);
  for (const std::string& problem : findings.problems) lines.push_back("error: " + problem);
  return lines;
}

Result<> FailOnProblems(const Findings& findings, std::string_view done) {
  const size_t count = findings.problems.size();
  if (count == 0) return {};
  return Fail(ErrorCode::kFailedPrecondition, "not everything was {}: see the {} above", done,
              count == 1 ? "error" : fmt::format("{} errors", count));
}

Result<> ReportPublish(const Arguments& arguments, const v1::PublishResponse& published) {
  if (!arguments.Has(kDryRun)) WaitUntilInEffect(published);
  return PrintPublished(arguments, published);
}

// Pushes after every save, and tells only what is new.
class WatchLoop {
 public:
  WatchLoop(const Arguments& arguments, Workspace& workspace, PushOptions options)
      : arguments_(arguments),
        workspace_(workspace),
        watcher_(workspace.sources().root()),
        options_(std::move(options)) {
    options_.watcher = &watcher_;
  }

  Result<> Run() {
    constexpr std::chrono::milliseconds kServerCheck{500};
    auto checked = std::chrono::steady_clock::now();
    while (!stop_asked) {
      const auto saved = watcher_.Poll();
      if (!saved) {
        const auto now = std::chrono::steady_clock::now();
        if (watcher_.busy() || now - checked < kServerCheck) continue;
        checked = now;
        // Two folders that are pushed to one overlay must not undo each other without end.
        if (!failed_ && (!options_.overlay.empty() || !workspace_.ServerHasMoved())) continue;
      }
      if (auto told = PushOnce(saved.value_or(std::set<std::string>())); !told) return told;
    }
    PrintAside("Stopped watching.");
    return {};
  }

 private:
  Result<> PushOnce(const std::set<std::string>& saved) {
    Findings findings;
    const auto published = Push(workspace_, options_, findings);
    if (!published) {
      // The reason changes as a connection dies, and is worth telling only once.
      if (!failed_ || !saved.empty()) {
        Tell(findings, saved);
        PrintAside(fmt::format("error: {}\nStill watching: your edits go out as soon as they can.",
                               published.error().message));
      }
      failed_ = true;
      return {};
    }
    options_.force = options_.restart_all = false;
    Tell(findings, saved);
    if (failed_) PrintAside("Pushing again.");
    if (!published->changes().empty() || !started_) {
      if (auto told = ReportPublish(arguments_, *published); !told) return told;
    }
    if (had_problems_ && findings.problems.empty()) PrintAside("No errors are left.");
    if (!started_) {
      PrintAside(fmt::format("Watching {}. Ctrl-C stops.", workspace_.sources().root().string()));
    }
    started_ = true;
    failed_ = false;
    had_problems_ = !findings.problems.empty();
    return {};
  }

  // An error is repeated only when its file has been saved again.
  void Tell(const Findings& findings, const std::set<std::string>& saved) {
    const std::vector<std::string> lines = LinesOf(arguments_, findings);
    for (const std::string& line : lines) {
      const auto is_about = [&](const std::string& file) {
        return line.starts_with(fmt::format("error: {}:", workspace_.sources().Label(file)));
      };
      if (!told_.contains(line) || std::any_of(saved.begin(), saved.end(), is_about)) {
        PrintAside(line);
      }
    }
    told_ = {lines.begin(), lines.end()};
  }

  const Arguments& arguments_;
  Workspace& workspace_;
  SaveWatcher watcher_;
  PushOptions options_;
  std::set<std::string> told_;
  bool started_ = false;
  bool failed_ = false;
  bool had_problems_ = false;
};

Result<> RunPush(const Arguments& arguments) {
  PushOptions options{.prune = arguments.Has(kPrune), .force = arguments.Has(kPushForce)};
  if (auto set = SetPublishFlags(arguments, options.header); !set) return set;
  const auto overlay = OverlayOf(arguments);
  if (!overlay) return Forward(overlay);
  options.overlay = *overlay;
  options.restart_all = options.header.restart();
  if (auto valid = CheckLead(options.header.lead_ms()); !valid) return Forward(valid, "--lead");
  auto workspace = OpenWorkspace(arguments);
  if (!workspace) return Forward(workspace);
  if (arguments.Has(kWatch)) {
    if (auto listed = ListFiles(workspace->sources().root()); !listed) return Forward(listed);
    StopOnSignals();
    return WatchLoop(arguments, *workspace, std::move(options)).Run();
  }

  Findings findings;
  const auto published = Push(*workspace, options, findings);
  for (const std::string& line : LinesOf(arguments, findings)) PrintAside(line);
  if (!published) return Forward(published);
  if (auto told = ReportPublish(arguments, *published); !told) return told;
  return FailOnProblems(findings, "pushed");
}

Result<> PrintPulled(const Arguments& arguments, const std::vector<Pulled>& pulled,
                     uint64_t revision) {
  const bool dry_run = arguments.Has(kPullDryRun);
  std::vector<Row> rows;
  std::vector<std::string> changes;
  for (const Pulled& asset : pulled) {
    rows.push_back({asset.kind, asset.name, AsUtf8(asset.file)});
    changes.push_back(JsonObject({{"name", JsonString(asset.name)},
                                  {"kind", JsonString(asset.kind)},
                                  {"file", JsonString(AsUtf8(asset.file))}}));
  }
  if (arguments.Has(kJson)) {
    return PrintJson({{"revision", std::to_string(revision)},
                      {"changes", JsonArray(changes)},
                      {"dry_run", dry_run ? "true" : "false"}});
  }
  if (pulled.empty()) return Print(fmt::format("No file changed at revision {}.\n", revision));
  return Print(Table(rows) + (dry_run ? "Dry run: nothing was written.\n"
                                      : fmt::format("Pulled revision {}.\n", revision)));
}

Result<> RunPull(const Arguments& arguments) {
  const Path root = arguments.words()[0];
  const PullOptions options{.force = arguments.Has(kPullForce),
                            .dry_run = arguments.Has(kPullDryRun)};
  auto workspace = OpenWorkspace(arguments);
  if (!workspace) return Forward(workspace);
  std::error_code ignored;  // Reading the folder then fails, with the reason.
  if (!options.dry_run) std::filesystem::create_directories(root, ignored);

  Findings findings;
  const auto pulled = Pull(*workspace, options, findings);
  for (const std::string& line : LinesOf(arguments, findings)) PrintAside(line);
  if (!pulled) return Forward(pulled);
  if (auto told = PrintPulled(arguments, *pulled, workspace->revision()); !told) return told;
  return FailOnProblems(findings, "pulled");
}

}  // namespace

Command PushCommand() {
  return {
      .name = "push",
      .summary = "Publish what changed in a folder, once or on every save.",
      .details =
          "What changed makes one revision. A broken file keeps its last good version live and "
          "holds up no other, and someone else's live edit is never overwritten without "
          "--force. Asset JSON names its assets; other files are named by their path, and a table "
          "is a loop if it ends in .closed.csv. --axes and --scale leave asset JSON as it is.",
      .words = {"DIR", 1, 1},
      .flags = WithEditFlags(
          WithImportFlags({kWatch, kFolderPrefix, kIntoOverlay, kPrune, kPushForce, kVerbose})),
      .examples = {"push levels --watch", "push levels --watch --prefix draft --prune --lead 100",
                   "push levels --watch --overlay ann", "push levels --dry-run --verbose"},
      .run = RunPush};
}

Command PullCommand() {
  return {.name = "pull",
          .summary = "Write live edits back into a folder.",
          .details =
              "Rewrites the asset JSON whose assets were changed or deleted live, and gives new "
              "assets files of their own. Other files, and your edits that are not pushed yet, "
              "stay as they are.",
          .words = {"DIR", 1, 1},
          .flags = WithImportFlags({kFolderPrefix, kPullForce, kPullDryRun}),
          .examples = {"pull levels", "pull harbour --prefix level1 --dry-run"},
          .run = RunPull};
}

}  // namespace curvecast::cli
