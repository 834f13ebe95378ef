// The part of SqlStore that keeps the record of late revisions.

#include "curvecast/core/world/revisions/record.h"
#include "curvecast/server/store/sql_store.h"

namespace curvecast {

std::string SqlStore::ReportKey(const v1::LateRecord& record) {
  return fmt::format("{:x} {}", record.replica_id(), record.late().revision());
}

Result<> SqlStore::InsertLate(const v1::LateRecord& record) {
  return writer_->Run(
      "INSERT INTO late (report, revision, replica, effect_ms, heard_ms, record) "
      "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
      {ReportKey(record), record.late().revision(), record.replica(), record.late().effect_ms(),
       HeardMs(record), ToRecord(record)});
}

Result<> SqlStore::ReadLate(const v1::ListLateRequest& filters, uint64_t before, uint64_t most,
                            const LateSink& visit) const {
  constexpr double kNeverMs = 1e300;
  const std::lock_guard lock(reading_);
  return reader_->Run(
      "SELECT number, record FROM late WHERE number < $1 AND heard_ms >= $2 AND effect_ms <= $3 "
      "AND revision BETWEEN $4 AND $5 AND (replica = $6 OR length($6) = 0) "
      "ORDER BY number DESC LIMIT $7",
      {before, filters.from_ms(), filters.has_to_ms() ? filters.to_ms() : kNeverMs,
       filters.revision(), filters.has_revision() ? filters.revision() : kForever,
       filters.replica(), most},
      [&](const Sql::Row& row) {
        v1::LateRecord record;
        return FromRecord(row.Bytes(1), record).map([&] {
          visit(row.Integer(0), std::move(record));
        });
      });
}

Result<> SqlStore::CopyLate(Sql& source) {
  return source.Run("SELECT record FROM late ORDER BY number", {}, [&](const Sql::Row& row) {
    v1::LateRecord record;
    return FromRecord(row.Bytes(0), record).and_then([&] { return InsertLate(record); });
  });
}

}  // namespace curvecast
