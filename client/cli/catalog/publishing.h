#pragma once

#include <vector>

#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/client.h"

namespace curvecast::cli {

inline constexpr Flag kDryRun{"dry-run", Flag::kSwitch, "",
                              "Check everything and say what would change, but change nothing."};
inline constexpr Flag kRestart{
    "restart", Flag::kSwitch, "",
    "Put movers back on their timetable, instead of keeping them where they are."};
inline constexpr Flag kAuthor{"author", Flag::kText, "NAME",
                              "Who, for the history. Default: your login name."};

// Publish heeds these two, for the commands that list them.
inline constexpr Flag kExpect{
    "expect", Flag::kText, "[NAME=]R",
    "Refuse unless the asset is still at revision R, as list shows it, or with 0, is not there. "
    "With several assets, give this once for each."};
inline constexpr Flag kRequestId{
    "request-id", Flag::kText, "ID",
    "Makes a retry safe: the same command with the same ID changes nothing again."};

// What happened, in one word, such as "added".
[[nodiscard]] std::string Verb(const v1::Change& change);

// `flags`, and those of every command that makes a revision.
[[nodiscard]] std::vector<Flag> WithPublishFlags(std::vector<Flag> flags);

// The same, and those of a command that changes assets while they play.
[[nodiscard]] std::vector<Flag> WithEditFlags(std::vector<Flag> flags);

// Completes `request` from those flags, publishes it, and waits until it is in effect.
[[nodiscard]] Result<v1::PublishResponse> PublishAndWait(const Arguments& arguments,
                                                         const Client& client,
                                                         v1::PublishRequest request);

// The same, and prints what changed.
[[nodiscard]] Result<> Publish(const Arguments& arguments, const Client& client,
                               v1::PublishRequest request);

// The first and the last step of Publish, for a command that makes the call itself.
[[nodiscard]] Result<> SetPublishFlags(const Arguments& arguments, v1::PublishRequest& request);
[[nodiscard]] Result<> PrintPublished(const Arguments& arguments,
                                      const v1::PublishResponse& published);

}  // namespace curvecast::cli
