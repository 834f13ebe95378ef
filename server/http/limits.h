#pragma once

// What HTTP clients may take. docs/http.md lists these too.

#include <chrono>
#include <cstddef>

namespace curvecast::http {

inline constexpr size_t kMaxHeadBytes = 32 << 10;
// Protobuf takes seconds to parse this much, and cannot be interrupted.
inline constexpr size_t kMaxBodyBytes = 16 << 20;
// Of one message in its binary form. Protobuf takes many times that to print it.
inline constexpr size_t kMaxReplyBytes = 16 << 20;

// Converting a message of this size takes a few milliseconds.
inline constexpr size_t kLargeBytes = 64 << 10;

// Of one import, and of each of its options.
inline constexpr size_t kMaxImportedFiles = 1'000;
inline constexpr size_t kMaxOptionBytes = 64 << 10;

// Of one message from a WebSocket. A watch of 1,000 of the longest prefixes takes half of it.
inline constexpr size_t kMaxSyncRequestBytes = 512 << 10;

// About what a watch holds besides the message that it is sending: the piece it was made from.
inline constexpr size_t kWatchBytes = 1 << 20;

// Streams may have three quarters, which is 3,072 replicas with two WebSockets each.
inline constexpr size_t kMaxConnections = 8'192;
// What all the connections that wait for their clients may hold between them.
inline constexpr size_t kMaxWaitingBytes = 256 << 20;
// The bodies that may stand in line to be parsed.
inline constexpr size_t kMaxQueuedBytes = 256 << 20;

// For a request's head, for its body, and for a client to take each message of a reply. On a
// WebSocket, for the first message, for each further probe, and for the answer to a close.
inline constexpr std::chrono::seconds kPatience(60);

}  // namespace curvecast::http
