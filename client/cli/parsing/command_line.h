#pragma once

#include <string>
#include <vector>

#include "curvecast/client/cli/parsing/command.h"

namespace curvecast::cli {

struct Invocation {
  // Null if none was named.
  const Command* command = nullptr;
  Arguments arguments;
};

// Reads what follows the program's name. Flags and words may come in any order after the command,
// and everything after "--" is a word. "help COMMAND" is the same as "COMMAND --help".
[[nodiscard]] Result<Invocation> ParseCommandLine(const std::vector<std::string>& tokens);

}  // namespace curvecast::cli
