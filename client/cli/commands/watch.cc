#include <unistd.h>

#include <csignal>

#include "curvecast/client/cli/catalog/overlays.h"
#include "curvecast/client/cli/catalog/publishing.h"
#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"
#include "curvecast/client/cli/parsing/instants.h"
#include "curvecast/client/replica.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::cli {
namespace {

// How the replica's thread tells the main one that the watch has failed.
constexpr int kFailedSignal = SIGUSR1;

std::string UpdateJson(const Update& update) {
  std::vector<std::string> changes;
  changes.reserve(update.changes.size());
  for (const v1::Change& change : update.changes) changes.push_back(JsonObject(MembersOf(change)));
  return JsonObject({{"event", JsonString(update.fresh ? "snapshot" : "revision")},
                     {"revision", std::to_string(update.revision)},
                     {"effect_ms", JsonNumber(update.effect_ms)},
                     {"author", JsonString(update.author)},
                     {"note", JsonString(update.note)},
                     {"late", update.late ? "true" : "false"},
                     {"changes", JsonArray(changes)}});
}

std::string UpdateText(const Update& update) {
  std::string text = fmt::format("{}  revision {}", LocalTime(update.effect_ms), update.revision);
  if (update.fresh) {
    text += ", afresh: the server's history does not join up with what came before";
  } else {
    if (!update.author.empty()) text += " by " + Printable(update.author);
    if (!update.note.empty()) text += ": " + Printable(update.note);
  }
  for (const v1::Change& change : update.changes) {
    text += fmt::format("\n  {:8} {}", Verb(change), change.name());
  }
  return text;
}

// Prints what a replica tells it, on the replica's thread.
class WatchPrinter {
 public:
  explicit WatchPrinter(bool json) : json_(json) {}

  void OnUpdate(const Update& update) {
    if (json_) {
      Say(UpdateJson(update));
    } else if (started_) {
      Say(UpdateText(update));
    } else {
      Say(fmt::format("Watching {} from revision {}.", Counted(update.changes.size(), "asset"),
                      update.revision));
    }
    started_ = true;
    for (const Error& problem : update.problems) PrintAside("note: " + Printable(problem.message));
  }

  void OnConnection(const Result<>& state) {
    if (IsRefusal(state)) return End(state);
    const std::optional<bool> was = std::exchange(connected_, state.has_value());
    if (was == state.has_value()) return;
    if (json_) {
      JsonMembers members = {{"event", JsonString(state ? "connected" : "disconnected")}};
      if (!state) members.emplace_back("reason", JsonString(state.error().message));
      Say(JsonObject(members));
    } else if (!state) {
      PrintAside("Not connected, and trying again: " + Printable(state.error().message));
    } else if (was.has_value()) {
      PrintAside("Connected.");
    }
  }

  // Read it once the replica is gone.
  [[nodiscard]] const Result<>& outcome() const { return outcome_; }

 private:
  void Say(const std::string& text) {
    if (auto printed = Print(text + '\n'); !printed) End(printed);
  }

  void End(const Result<>& failure) {
    outcome_ = failure;
    kill(getpid(), kFailedSignal);
  }

  bool json_;
  bool started_ = false;
  std::optional<bool> connected_;
  Result<> outcome_;
};

Result<> Watch(const Arguments& arguments) {
  for (const std::string& prefix : arguments.words()) {
    if (auto ok = CheckPrefix(prefix); !ok) return ok;
  }
  const auto overlay = OverlayOf(arguments);
  if (!overlay) return Forward(overlay);
  // Blocked before any thread starts, so that only sigwait takes them.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, kFailedSignal}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  WatchPrinter printer(arguments.Has(kJson));
  auto replica = Replica::Connect(
      {.server = ClientOptionsOf(arguments),
       .prefixes = arguments.words(),
       .name = "curvecast watch",
       .history_ms = 0,
       .on_update = [&](const Update& update) { printer.OnUpdate(update); },
       .on_connection = [&](const Result<>& state) { printer.OnConnection(state); },
       .overlay = *overlay});
  int received = 0;
  sigwait(&signals, &received);
  // A second Ctrl-C then ends a program that is stuck writing to a full pipe.
  sigdelset(&signals, kFailedSignal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  replica.reset();
  return printer.outcome();
}

}  // namespace

Command WatchCommand() {
  return {.name = "watch",
          .summary = "Print changes as they are published.",
          .details =
              "Follows the assets under each PREFIX, or all, and whatever they refer to, until "
              "Ctrl-C. If the server goes away it says so, reconnects, and prints what it missed. "
              "With --json, each line is one object.",
          .words = {"[PREFIX...]"},
          .flags = {kOverlay},
          .examples = {"watch", "watch level1 match/7 --json"},
          .run = Watch};
}

}  // namespace curvecast::cli
