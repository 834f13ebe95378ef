#pragma once

// The parsers of what is no asset file. Each returns whether it accepted its input, and aborts on a
// broken promise. A target's seeds are in seeds/NAME.

#include <string_view>

namespace curvecast {

// A folder's curvecast.settings.json.
bool FuzzSettings(std::string_view input);

// The JSON that `curvecast rebase` and --instances read.
bool FuzzInstances(std::string_view input);

// One message to the server's WebSocket.
bool FuzzSyncRequest(std::string_view input);

// A WebSocket's Upgrade, Connection, version and key headers, a line each, and then a client's
// frames. They go over a pair of sockets within this process.
bool FuzzWebSocket(std::string_view input);

// The body of POST /v1/import. Its files are imported with its options.
bool FuzzImportRequest(std::string_view input);

// What follows "postgresql://" in --store. Nothing is connected to.
bool FuzzPostgresUrl(std::string_view input);

// The JSON body of a publish.
bool FuzzHttpJson(std::string_view input);

// The server's --tokens file.
bool FuzzTokens(std::string_view input);

// A folder's ledger, and the user's file of KnownVersions. The second sets XDG_STATE_HOME.
bool FuzzLedger(std::string_view input);
bool FuzzKnownVersions(std::string_view input);

// A chain of patches, as patch_chain.h reads it. The first applies it in each way that there is,
// and the second puts it through an SQLite store.
bool FuzzPatches(std::string_view input);
bool FuzzStoredPatches(std::string_view input);

// A PublishRequest with replacements, for a catalog of a few assets. If it has no
// `expected_revisions`, it gets the right ones.
bool FuzzReplacements(std::string_view input);

struct ReaderTarget {
  std::string_view name;
  bool (*read)(std::string_view input);
};

inline constexpr ReaderTarget kReaderTargets[] = {
    {"settings", FuzzSettings},
    {"instances", FuzzInstances},
    {"sync-request", FuzzSyncRequest},
    {"websocket", FuzzWebSocket},
    {"postgres-url", FuzzPostgresUrl},
    {"import-request", FuzzImportRequest},
    {"http-json", FuzzHttpJson},
    {"tokens", FuzzTokens},
    {"ledger", FuzzLedger},
    {"known-versions", FuzzKnownVersions},
    {"patches", FuzzPatches},
    {"stored-patches", FuzzStoredPatches},
    {"replacements", FuzzReplacements},
};

}  // namespace curvecast
