find_package(ZLIB REQUIRED)

# What a replica needs.
curvecast_library(mirror world HEADERS
  message.h mover_set.h view.h sync/clock_estimator.h sync/mirror.h sync/pack.h sync/refusal.h)
curvecast_sources(curvecast_mirror assets revisions playback sync)
# The table of the service's methods needs reflection, and only gRPC's callers need the table.
if(CURVECAST_RUNTIME)
  set_source_files_properties(sync/methods.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()
target_link_libraries(curvecast_mirror
  PUBLIC curvecast::core curvecast_messages Threads::Threads
  PRIVATE ZLIB::ZLIB)

# The calls of QueryService, which a View also answers.
curvecast_library(queries world)
curvecast_sources(curvecast_queries queries ${edit_folder})
target_link_libraries(curvecast_queries PUBLIC curvecast_mirror)

# What users link: both of those.
add_library(curvecast_world INTERFACE view.h)
add_library(curvecast::world ALIAS curvecast_world)
set_target_properties(curvecast_world PROPERTIES EXPORT_NAME world)
target_link_libraries(curvecast_world INTERFACE curvecast_queries)
add_dependencies(curvecast_world curvecast_queries)
if(CURVECAST_INSTALL)
  install(TARGETS curvecast_world EXPORT curvecast-world)
endif()

# What only a server does.
add_library(curvecast_publish STATIC)
curvecast_sources(curvecast_publish publish)
target_link_libraries(curvecast_publish PUBLIC curvecast_mirror)
