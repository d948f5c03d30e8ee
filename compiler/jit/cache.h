// A folder of compiled kernels. It is only ever a short cut, so nothing here can fail.
#ifndef VFR_COMPILER_JIT_CACHE_H
#define VFR_COMPILER_JIT_CACHE_H

#include "compiler/jit/target.h"
#include "runtime/ir/program.h"

enum { JIT_KEY_DIGITS = 32, JIT_CACHE_BYTES = 256 << 20 };

// A hash, in hexadecimal, of everything that a kernel's machine code depends on.
typedef struct {
    char text[JIT_KEY_DIGITS + 1];
} JitKey;

JitKey jit_cache_key(const VfrKernel *kernel, const JitTarget *target);

// The object stored under the key, for the caller to dispose of, or NULL if it is not there whole.
LLVMMemoryBufferRef jit_cache_read(const char *folder, const JitKey *key);

// Creates the folder and its parents if they are missing.
void jit_cache_write(const char *folder, const JitKey *key, LLVMMemoryBufferRef object);

// Removes the least recently used entries until the rest fit. Other files are left alone.
void jit_cache_trim(const char *folder, uint64_t byte_limit);

#endif
