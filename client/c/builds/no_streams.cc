// Protobuf's headers include <iostream>, whose start-up code would bring every stream and locale
// into the native libraries. Nothing in them uses std::cout or its kin, so this takes that code's
// place.

#include <ios>

std::ios_base::Init::Init() = default;
std::ios_base::Init::~Init() {}  // NOLINT(modernize-use-equals-default): it is not our class.
