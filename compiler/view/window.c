#include "compiler/view/window.h"

#include "runtime/base/memory.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>

struct Window {
    GLFWwindow *handle;
    Input input;
    double pointer[2];
    bool takes_character, is_shifted; // of the key that was last pressed
};

// These go by their place on the keyboard, and orders by their character, so that any layout serves.
static const int moving_keys[3][2] = {
    {GLFW_KEY_W, GLFW_KEY_S}, {GLFW_KEY_D, GLFW_KEY_A}, {GLFW_KEY_SPACE, GLFW_KEY_C}};

static void order(GLFWwindow *handle, unsigned key, bool is_shifted) {
    Window *window = glfwGetWindowUserPointer(handle);
    Input *input = &window->input;
    int width, height;
    glfwGetWindowSize(handle, &width, &height);
    if (input->order_count < MOST_ORDERS)
        input->orders[input->order_count++] = (Order){
            key, is_shifted, {2 * window->pointer[0] / width - 1, 1 - 2 * window->pointer[1] / height}};
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    Window *window = glfwGetWindowUserPointer(handle);
    (void)scancode;
    window->takes_character = action == GLFW_PRESS;
    if (action != GLFW_PRESS) return;
    window->is_shifted = modifiers & GLFW_MOD_SHIFT;
    for (size_t i = 0; i < VFR_COUNT_OF(moving_keys); i++)
        if (key == moving_keys[i][0] || key == moving_keys[i][1]) window->takes_character = false;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(handle, true);
    if (key == GLFW_KEY_TAB && !(modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)))
        order(handle, NEXT_PLACE, window->is_shifted);
}

static void on_character(GLFWwindow *handle, unsigned character) {
    const Window *window = glfwGetWindowUserPointer(handle);
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
    if (window->takes_character) order(handle, character, window->is_shifted);
}

// The left button never edits, since a click with it is how the window is brought forward.
static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    if (button == GLFW_MOUSE_BUTTON_RIGHT && action == GLFW_PRESS)
        order(handle, DIG, modifiers & GLFW_MOD_SHIFT);
}

static void on_pointer(GLFWwindow *handle, double x, double y) {
    Window *window = glfwGetWindowUserPointer(handle);
    if (glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) {
        int width;
        glfwGetWindowSize(handle, &width, NULL);
        window->input.drag[0] += (x - window->pointer[0]) / width;
        window->input.drag[1] -= (y - window->pointer[1]) / width;
    }
    window->pointer[0] = x, window->pointer[1] = y;
}

static void on_wheel(GLFWwindow *handle, double across, double along) {
    if (fabs(along) > fabs(across)) order(handle, along > 0 ? LARGER_TOOL : SMALLER_TOOL, false);
}

static void on_damage(GLFWwindow *handle) {
    Window *window = glfwGetWindowUserPointer(handle);
    window->input.needs_drawing = true;
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    if (width && height) on_damage(handle);
}

static Window *give_up(Window *window, const char *lack, VfrError *error) {
    const char *reason = NULL;
    glfwGetError(&reason);
    vfr_error_set(error, VFR_ERROR_SYSTEM, "%s (%s); `vfrc render` makes a picture without one", lack,
                  reason ? reason : "no reason was given");
    window_close(window);
    return NULL;
}

Window *window_open(const char *title, int width, int height, VfrError *error) {
    Window *window = calloc(1, sizeof *window);
    if (!window) return (void)VFR_FAIL_MEMORY(error), NULL;
    if (!glfwInit()) return give_up(window, "there is no display", error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    GLFWwindow *handle = window->handle = glfwCreateWindow(width, height, title, NULL, NULL);
    if (!handle) return give_up(window, "the display gives no window with OpenGL 3.3", error);
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(handle, window);
    glfwGetCursorPos(handle, &window->pointer[0], &window->pointer[1]);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetCursorPosCallback(handle, on_pointer);
    glfwSetScrollCallback(handle, on_wheel);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    return window;
}

// GLFW is left running, since ending it would unload graphics drivers that leave threads and memory behind.
void window_close(Window *window) {
    if (window && window->handle) glfwDestroyWindow(window->handle);
    free(window);
}

static int held(const Window *window, const int keys[2]) {
    return glfwGetKey(window->handle, keys[0]) - glfwGetKey(window->handle, keys[1]);
}

Input window_input(Window *window, double patience) {
    if (isinf(patience))
        glfwWaitEvents();
    else if (patience > 0)
        glfwWaitEventsTimeout(patience);
    else
        glfwPollEvents();
    Input input = window->input;
    window->input = (Input){0};
    input.forward = held(window, moving_keys[0]);
    input.rightward = held(window, moving_keys[1]);
    input.upward = held(window, moving_keys[2]);
    input.turn[0] = held(window, (int[]){GLFW_KEY_RIGHT, GLFW_KEY_LEFT});
    input.turn[1] = held(window, (int[]){GLFW_KEY_UP, GLFW_KEY_DOWN});
    input.hurries =
        glfwGetKey(window->handle, GLFW_KEY_LEFT_SHIFT) || glfwGetKey(window->handle, GLFW_KEY_RIGHT_SHIFT);
    input.closes = glfwWindowShouldClose(window->handle);
    glfwGetFramebufferSize(window->handle, &input.width, &input.height);
    input.width = VFR_MAX(input.width, 1), input.height = VFR_MAX(input.height, 1);
    return input;
}

void window_show(Window *window) {
    glfwSwapBuffers(window->handle);
}

void window_wake(void) {
    glfwPostEmptyEvent();
}

double window_clock(void) {
    return glfwGetTime();
}
