add_library(curvecast_client STATIC)
add_library(curvecast::client ALIAS curvecast_client)
curvecast_sources(curvecast_client .)
target_link_libraries(curvecast_client PUBLIC curvecast::world PRIVATE curvecast_stubs)
add_subdirectory(formats)

add_subdirectory(cli)
