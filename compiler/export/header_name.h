// A world's name, made safe for the header of a format that has no quoting.
#ifndef VFR_COMPILER_EXPORT_HEADER_NAME_H
#define VFR_COMPILER_EXPORT_HEADER_NAME_H

#include <stddef.h>

typedef enum { HEADER_ASCII, HEADER_UTF8 } HeaderEncoding;

// Copies the name with %XX for each byte that a reader could take for syntax or that the encoding
// lacks. A name that does not fit in `size` bytes, its terminator included, is cut between characters.
void header_name(const char *name, HeaderEncoding encoding, char *text, size_t size);

#endif
