# Keeps the native libraries small. What a tick does not run for each object is compiled for size.

# For size, GCC 12 takes the value of an optional that has been checked for uninitialised.
set(small -Oz -Wno-maybe-uninitialized)

target_sources(curvecast PRIVATE ${builds}/no_demangler.cc ${builds}/no_streams.cc)
add_queries(curvecast WITHOUT EDITS OPTIONS -Oz)
foreach(target fmt protobuf_lite curvecast_messages curvecast_queries)
  target_compile_options(${target} PRIVATE -Oz)
endforeach()
# Padding before each function and jump is a fortieth of the library. Loops keep theirs.
foreach(target curvecast_core curvecast_mirror curvecast)
  target_compile_options(${target} PRIVATE -falign-functions=1 -falign-jumps=1)
endforeach()
foreach(number RANGE 3)
  # The names of Boost's types are very long.
  compile_batch(curvecast client_c_native_${number} -Oz -fno-rtti)
  compile_batch(curvecast_mirror assets_${number} ${small})
  compile_batch(curvecast_core bake_${number} ${small})
  compile_batch(curvecast_core bake_internal_${number} ${small})
endforeach()
compile_apart(curvecast_core core/curves/internal OPTIONS ${small}
  SOURCES bezier_range.cc spline_layout.cc)
compile_apart(curvecast_core core/tracks/internal OPTIONS ${small}
  SOURCES key_checks.cc rotation_extremes.cc)
compile_apart(curvecast_core core/motion OPTIONS ${small} SOURCES camera.cc camera_checks.cc)
compile_apart(curvecast_core core/motion/internal OPTIONS ${small}
  SOURCES camera_snap.cc carry.cc corners.cc crossing.cc drive_solver.cc
          itinerary_events.cc joining.cc
          mover_plan.cc network.cc path_range.cc place_map.cc point_map.cc speed_caps.cc
          vertical_passages.cc way.cc)
compile_apart(curvecast_mirror core/world/playback OPTIONS ${small}
  SOURCES continuity.cc passings.cc restating.cc roster_cache.cc switcher.cc turnout.cc)
compile_apart(curvecast_mirror core/world/revisions OPTIONS ${small}
  SOURCES asset_version.cc bin.cc commit.cc dependency_order.cc differences.cc entry_compiler.cc
          record.cc snapshot_overlay.cc timeline.cc)
compile_apart(curvecast_mirror core/world/sync OPTIONS ${small}
  SOURCES follower.cc local_clock.cc low_priority.cc methods.cc mirror.cc mirror_reading.cc
          pack.cc pieces.cc resumption.cc scope.cc scoped_walk.cc seal.cc update_writer.cc)
compile_apart(curvecast client/c OPTIONS ${small}
  SOURCES camera_calls.cc instance_calls.cc link.cc link_calls.cc outbox.cc relay.cc replica.cc
          replica_calls.cc sync_url.cc target_calls.cc update_queue.cc)
