pkg_check_modules(TREE_SITTER REQUIRED IMPORTED_TARGET tree-sitter)

set(grammar ${PROJECT_SOURCE_DIR}/editors/tree-sitter/src)
add_library(vfr_tree_sitter STATIC ${grammar}/parser.c ${grammar}/scanner.c)
target_include_directories(vfr_tree_sitter SYSTEM PRIVATE ${grammar})
# Tree-sitter fixes these functions' names, and has no header that declares them.
target_compile_options(vfr_tree_sitter PRIVATE -Wno-missing-prototypes -Wno-strict-prototypes)

vfr_add_test(grammars SOURCES test_grammars.c LIBRARIES vfr_lang vfr_tree_sitter PkgConfig::TREE_SITTER)
target_compile_definitions(test_grammars PRIVATE REPOSITORY="${PROJECT_SOURCE_DIR}")
