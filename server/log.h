#pragma once

#include <string>

#include "curvecast/server/settings.h"

namespace curvecast {

// Sends spdlog's default logger to standard error, at the level and in the format of `settings`.
void StartLog(const Settings& settings);

// Prints why the program gives up, in that format, whatever the level.
void LogFatal(const Settings& settings, const std::string& message);

}  // namespace curvecast
