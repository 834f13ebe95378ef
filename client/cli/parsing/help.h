#pragma once

#include <string>

#include "curvecast/client/cli/parsing/command.h"

namespace curvecast::cli {

// The list of commands.
[[nodiscard]] std::string ProgramHelp();

// One command's usage, flags and examples.
[[nodiscard]] std::string CommandHelp(const Command& command);

}  // namespace curvecast::cli
