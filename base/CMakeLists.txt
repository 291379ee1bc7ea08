reel_add_module(reel_base USES PkgConfig::ReelFmt Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(reel_base PUBLIC include)
target_compile_definitions(reel_base PRIVATE _FILE_OFFSET_BITS=64 REEL_VERSION="${PROJECT_VERSION}")

# spdlog is compiled in under another name, since its symbols do not say which version they are
# from, and the linker would mix them with those of a host's own copy.
target_include_directories(reel_base SYSTEM PRIVATE ${ReelSpdlog_INCLUDE_DIRS})
target_compile_definitions(reel_base PRIVATE spdlog=reel_spdlog SPDLOG_FMT_EXTERNAL)
