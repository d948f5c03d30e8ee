#include "runtime/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void vfr_error_set(VfrError *error, VfrStatus status, const char *format, ...) {
    if (!error) return;
    error->status = status;
    error->site = (VfrSite){0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
