#pragma once

#include "curvecast/core/result.h"
#include "curvecast/v1/commit.pb.h"

namespace curvecast {

// A copy of everything in `commit` but its puts, which may be large.
[[nodiscard]] v1::Commit WithoutPuts(const v1::Commit& commit);

// Revision 0 of a new catalog that starts at `server_ms`.
[[nodiscard]] v1::Commit FirstCommit(uint64_t commit_id, double server_ms);

// Fails unless `lead_ms` is from 0 to 2,000.
[[nodiscard]] Result<> CheckLead(double lead_ms);

[[nodiscard]] v1::Change MakeChange(const std::string& name, v1::Change::Kind kind);

// What the lists in one reply may come to. Stock clients take messages of 4 MiB.
inline constexpr size_t kReplyListBytes = (4 << 20) - (64 << 10);

// Keeps the first changes, at most `most` and at most `bytes` of them. Returns how many went.
size_t CutToFit(google::protobuf::RepeatedPtrField<v1::Change>& changes, size_t most = SIZE_MAX,
                size_t bytes = kReplyListBytes);

void SortByName(google::protobuf::RepeatedPtrField<v1::Change>& changes);

}  // namespace curvecast
