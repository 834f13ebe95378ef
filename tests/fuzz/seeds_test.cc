#include <gtest/gtest.h>

#include "curvecast/tests/fuzz/readers.h"
#include "curvecast/tests/fuzz/targets.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast {
namespace {

// A seed that is refused would start the fuzzer outside its parser.
TEST(FuzzSeeds, AllMakeAssets) {
  for (const FuzzTarget& target : kFuzzTargets) {
    const std::filesystem::path folder = std::filesystem::path(CURVECAST_SEEDS) / target.name;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const std::filesystem::path& seed = entry.path();
      const Result<Imported> imported = RunFuzzTarget(target, ReadWholeFile(seed));
      EXPECT_TRUE(imported && !imported->assets.empty())
          << seed << ": " << (imported ? "no assets" : imported.error().message);
    }
  }
}

TEST(FuzzSeeds, OfTheOtherReadersAreAccepted) {
  for (const ReaderTarget& target : kReaderTargets) {
    const std::filesystem::path folder = std::filesystem::path(CURVECAST_SEEDS) / target.name;
    for (const auto& seed : std::filesystem::directory_iterator(folder)) {
      EXPECT_TRUE(target.read(ReadWholeFile(seed))) << seed;
    }
  }
}

// The rest of the damaged number would be taken for the start of a name.
TEST(FuzzFindings, ALedgerDropsALineWhoseLastNumberIsDamaged) {
  EXPECT_TRUE(FuzzLedger("9f 0 a1 412\tlane\tlane.csv\n"));
  EXPECT_FALSE(FuzzLedger("9f 0 a1 4x2\tlane\tlane.csv\n"));
  EXPECT_FALSE(FuzzLedger("9f 0 a1 4 7 0xlane\tlane.csv\n"));
  EXPECT_TRUE(FuzzKnownVersions("a1 9f 0 412\tlane\n"));
  EXPECT_FALSE(FuzzKnownVersions("a1 9f 0 4x2\tlane\n"));
}

TEST(FuzzSeeds, SideFilesNeverComeFromTheDisk) {
  const ScratchFolder outside;
  const struct {
    FuzzTarget target;
    const char *seed, *reference;
  } cases[] = {{{"gltf", "model.gltf"}, "/gltf/side_buffer.gltf", "keys.bin"},
               {{"tiled-xml", "map.tmx"}, "/tiled-xml/template.tmx", "route.tx"}};
  for (const auto& c : cases) {
    const std::string seed = ReadWholeFile(std::string(CURVECAST_SEEDS) + c.seed);
    const size_t mark = seed.find(kSideFileMark);
    const std::filesystem::path side =
        outside.Write(c.reference, seed.substr(mark + kSideFileMark.size()));
    std::string file = seed.substr(0, mark);
    file.insert(file.find(c.reference), "../" + outside.path().filename().string() + "/");
    const Result<Imported> imported = RunFuzzTarget(c.target, file);
    EXPECT_TRUE(!imported || imported->assets.empty()) << side << " was read";
  }
}

}  // namespace
}  // namespace curvecast
