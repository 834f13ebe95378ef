#include "curvecast/client/cli/parsing/command.h"

namespace curvecast::cli {

// Defined under commands/.
Command PutCommand();
Command ImportCommand();
Command PushCommand();
Command PullCommand();
Command BuildCommand();
Command ApplyCommand();
Command GetCommand();
Command ListCommand();
Command RmCommand();
Command OverlayCommand();
Command MeasureCommand();
Command SampleCommand();
Command BakeCommand();
Command PlotCommand();
Command SimplifyCommand();
Command RibbonCommand();
Command NearestCommand();
Command RouteCommand();
Command CameraCommand();
Command MoversCommand();
Command RebaseCommand();
Command EventsCommand();
Command ClockCommand();
Command HistoryCommand();
Command DiffCommand();
Command RollbackCommand();
Command CompactCommand();
Command StatusCommand();
Command LateCommand();
Command WatchCommand();
Command ExportCommand();

const std::vector<Command>& Commands() {
  static const std::vector<Command> commands = {
      // clang-format off
      PutCommand(),
      ImportCommand(),
      PushCommand(),
      PullCommand(),
      BuildCommand(),
      ApplyCommand(),
      GetCommand(),
      ListCommand(),
      RmCommand(),
      OverlayCommand(),
      MeasureCommand(),
      SampleCommand(),
      BakeCommand(),
      PlotCommand(),
      SimplifyCommand(),
      RibbonCommand(),
      NearestCommand(),
      RouteCommand(),
      MoversCommand(),
      RebaseCommand(),
      EventsCommand(),
      CameraCommand(),
      ClockCommand(),
      HistoryCommand(),
      DiffCommand(),
      RollbackCommand(),
      CompactCommand(),
      StatusCommand(),
      LateCommand(),
      WatchCommand(),
      ExportCommand(),
      // clang-format on
  };
  return commands;
}

}  // namespace curvecast::cli
