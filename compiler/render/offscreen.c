#include "compiler/render/offscreen.h"

#include <epoxy/egl.h>

static bool lacks(const char *what, VfrError *error) {
    return VFR_FAIL(error, VFR_ERROR_SYSTEM,
                    "this view needs OpenGL 3.3 through EGL, and there is no %s; on Debian, install libegl1, "
                    "libegl-mesa0 and libgl1-mesa-dri",
                    what);
}

bool offscreen_open(Offscreen *offscreen, VfrError *error) {
    // Epoxy aborts on a call to what is missing, so each step is asked for first.
    if (!epoxy_has_egl()) return lacks("EGL library", error);
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        return lacks("driver that works without a display", error);
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!display || !eglInitialize(display, NULL, NULL)) return lacks("driver that starts", error);
    offscreen->display = display;
    const EGLint wishes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (eglBindAPI(EGL_OPENGL_API))
        offscreen->context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wishes);
    return (offscreen->context &&
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context)) ||
           lacks("driver for that version", error);
}

// The display is the whole process's, and stays open.
void offscreen_close(Offscreen *offscreen) {
    if (!offscreen->display) return;
    eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (offscreen->context) eglDestroyContext(offscreen->display, offscreen->context);
}
