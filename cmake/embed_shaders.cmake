# Writes shaders as C strings: cmake -DFILES=a.glsl;b.glsl -DOUTPUT=shader_files.c -P this
set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(GET path STEM name)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
  string(APPEND entries "    {\"${name}\", \"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/render/program.h\"\nconst ShaderFile shader_files[] = {\n${entries}{0}};\n")
