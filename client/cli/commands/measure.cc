#include "curvecast/client/cli/catalog/source.h"
#include "curvecast/client/cli/output/json.h"
#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/cli/parsing/command.h"

namespace curvecast::cli {
namespace {

constexpr Flag kSegments{"segments", Flag::kSwitch, "", "Also give the length of each segment."};

std::string Point(const google::protobuf::RepeatedField<double>& coordinates) {
  std::vector<std::string> parts;
  for (const double coordinate : coordinates) AppendReadable(coordinate, parts.emplace_back());
  return parts.size() == 1 ? parts[0] : "(" + Join(parts, ", ") + ")";
}

std::string Describe(const std::string& name, const v1::MeasureResponse& measured) {
  std::vector<Row> rows = {{"name", name}, {"kind", measured.kind()}};
  // Each kind of asset has its own few numbers, which are the fields that are set.
  const auto* const reflection = v1::MeasureResponse::GetReflection();
  for (const auto& [key, json] : MembersOf(measured)) {
    const auto* const field = v1::MeasureResponse::descriptor()->FindFieldByName(key);
    if (field == nullptr || field->is_repeated() || key == "kind" || key == "bounds") continue;
    const bool is_double = field->type() == google::protobuf::FieldDescriptor::TYPE_DOUBLE;
    rows.push_back({key, is_double ? Readable(reflection->GetDouble(measured, field)) : json});
  }
  if (measured.has_bounds()) {
    rows.push_back(
        {"bounds", Point(measured.bounds().min()) + " to " + Point(measured.bounds().max())});
  }
  if (measured.segment_lengths().empty()) return Table(rows);

  std::vector<Row> segments = {{"segment", "length"}};
  for (int i = 0; i < measured.segment_lengths_size(); ++i) {
    segments.push_back({std::to_string(i), Readable(measured.segment_lengths(i))});
  }
  return Table(rows) + '\n' + Table(segments);
}

Result<> Measure(const Arguments& arguments) {
  const auto source = SourceOf(arguments);
  if (!source) return Forward(source);
  const auto found = source->OneTargetOf(arguments);
  if (!found) return Forward(found);
  auto moment = source->MomentOf(arguments);
  if (!moment) return Forward(moment);
  v1::MeasureRequest request;
  *request.mutable_target() = found->targets[0];
  *request.mutable_moment() = *moment;
  request.set_segment_lengths(arguments.Has(kSegments));
  if (auto set = SetRange(arguments, request); !set) return set;

  const auto measured = source->Measure(request);
  if (!measured) return found->files.Locate(measured.error());
  if (!arguments.Has(kJson)) return Print(Describe(found->names[0], *measured));
  JsonMembers members = MembersOf(*measured);
  members.emplace(members.begin() + 1, "name", JsonString(found->names[0]));
  if (!arguments.Has(kSegments)) {
    std::erase_if(members, [](const auto& member) { return member.first == "segment_lengths"; });
  }
  return PrintJson(members);
}

}  // namespace

Command MeasureCommand() {
  return {.name = "measure",
          .summary = "Give an asset's length or duration, bounds and counts.",
          .details =
              "With --from or --to, the length is that of a stretch of a spline. On a closed "
              "spline the stretch runs forward, through the seam if it has to.",
          .words = {"NAME", 0, 1},
          .flags = WithTargetFlags({kBy, kFrom, kTo, kSegments}),
          .examples = {"measure circuit", "measure circuit --by u --from 2 --to 5.5",
                       "measure --file circuit.csv --closed --segments"},
          .run = Measure};
}

}  // namespace curvecast::cli
