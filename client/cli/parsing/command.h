#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/core/result.h"

namespace curvecast::cli {

// Every command takes these.
inline constexpr Flag kServer{
    "server", Flag::kText, "HOST:PORT",
    "The server, or several nodes. Default: $CURVECAST_SERVER, or else 127.0.0.1:7420."};
inline constexpr Flag kTokenFile{
    "token-file", Flag::kPath, "FILE",
    "Holds the token. Default: $CURVECAST_TOKEN_FILE, or the token itself in $CURVECAST_TOKEN."};
inline constexpr Flag kTls{"tls", Flag::kSwitch, "", "Use TLS, as with $CURVECAST_TLS=1."};
inline constexpr Flag kTlsCa{"tls-ca", Flag::kPath, "FILE",
                             "Use TLS, and trust only this authority. Default: $CURVECAST_TLS_CA."};
inline constexpr Flag kClientCert{
    "client-cert", Flag::kPath, "FILE",
    "Use TLS, and show this certificate. Default: $CURVECAST_CLIENT_CERT."};
inline constexpr Flag kClientKey{"client-key", Flag::kPath, "FILE",
                                 "Its key. Default: $CURVECAST_CLIENT_KEY."};
inline constexpr Flag kJson{"json", Flag::kSwitch, "", "Print JSON, with exact numbers."};
inline constexpr Flag kHelp{"help", Flag::kSwitch, "", "Show this help.", 'h'};
inline constexpr Flag kVersion{"version", Flag::kSwitch, "", "Show the version."};
inline constexpr Flag kCommonFlags[] = {kServer,    kTokenFile, kTls,  kTlsCa,  kClientCert,
                                        kClientKey, kJson,      kHelp, kVersion};

// Declares one command, for both the parser and the help.
struct Command {
  struct Words {
    // As in "FILE...".
    std::string_view usage;
    size_t least = 0;
    size_t most = SIZE_MAX;
  };

  std::string_view name;
  // One line, for the list of commands.
  std::string_view summary;
  // A paragraph, for the command's own help.
  std::string_view details;
  Words words;
  std::vector<Flag> flags;
  // Command lines, without the program's name.
  std::vector<std::string_view> examples;
  Result<> (*run)(const Arguments& arguments) = nullptr;
};

// All commands, in the order of the help.
[[nodiscard]] const std::vector<Command>& Commands();

}  // namespace curvecast::cli
