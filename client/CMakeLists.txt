curvecast_library(client client HEADERS client.h export_pack.h replica.h synced_clock.h)
curvecast_sources(curvecast_client .)
# A game that only opens packs links none of gRPC.
set_source_files_properties(pack_replica.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(curvecast_client PUBLIC curvecast::world PRIVATE gRPC::grpc++)
