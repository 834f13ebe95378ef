#include "curvecast/client/cli/command.h"

namespace curvecast::cli {

// Defined under commands/.
Command PutCommand();
Command GetCommand();
Command ListCommand();
Command RmCommand();
Command MeasureCommand();
Command SampleCommand();
Command BakeCommand();

const std::vector<Command>& Commands() {
  static const std::vector<Command> commands = {
      PutCommand(),     GetCommand(),    ListCommand(), RmCommand(),
      MeasureCommand(), SampleCommand(), BakeCommand(),
  };
  return commands;
}

}  // namespace curvecast::cli
