vfr_add_test(soak SOURCES test_soak.c audit.c game.c players.c LIBRARIES vfr_test_host vfr_jit)
target_compile_definitions(test_soak PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
