# Writes the standard library's files as C arrays: cmake -DFILES=a;b -DOUTPUT=library.c -P this
set(arrays "")
set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"stdlib/${name}\", (const char *)${symbol}, sizeof ${symbol} - 1},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/module/module.h\"\n${arrays}"
  "const SourceText standard_library[] = {\n${entries}};\n"
  "const size_t standard_library_count = COUNT_OF(standard_library);\n")
