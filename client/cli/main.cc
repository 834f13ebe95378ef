#include <csignal>

#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/parsing/command_line.h"
#include "curvecast/client/cli/parsing/help.h"

namespace curvecast::cli {
namespace {

constexpr int kExitFailed = 1;
constexpr int kExitBadUsage = 2;
constexpr int kExitDiffers = 3;

Result<> Run(const Invocation& invocation) {
  if (invocation.arguments.Has(kVersion)) return Print("curvecast " CURVECAST_VERSION "\n");
  if (invocation.command == nullptr) return Print(ProgramHelp());
  if (invocation.arguments.Has(kHelp)) return Print(CommandHelp(*invocation.command));
  return invocation.command->run(invocation.arguments);
}

int Main(const std::vector<std::string>& tokens) {
  const auto invocation = ParseCommandLine(tokens);
  if (!invocation) {
    PrintAside("curvecast: " + invocation.error().message);
    return kExitBadUsage;
  }
  const Arguments& arguments = invocation->arguments;
  if (invocation->command == nullptr && !arguments.Has(kHelp) && !arguments.Has(kVersion)) {
    PrintAside(ProgramHelp());
    return kExitBadUsage;
  }
  const Result<> done = Run(*invocation);
  if (done || IsClosedPipe(done.error())) return 0;
  if (IsFoundDifferences(done.error())) return kExitDiffers;
  PrintAside("curvecast: " + done.error().message);
  return kExitFailed;
}

}  // namespace
}  // namespace curvecast::cli

int main(int argc, char** argv) {
  // A closed pipe then shows as a failed write, which cancels the call in progress.
  std::signal(SIGPIPE, SIG_IGN);
  return curvecast::cli::Main({argv + 1, argv + argc});
}
