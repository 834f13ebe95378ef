curvecast_library(client client HEADERS client.h export_pack.h replica.h synced_clock.h)
curvecast_sources(curvecast_client .)
target_link_libraries(curvecast_client PUBLIC curvecast::world PRIVATE curvecast_stubs)
