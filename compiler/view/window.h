// The window, its OpenGL context, and what the keyboard and the mouse ask for.
#ifndef VFR_COMPILER_VIEW_WINDOW_H
#define VFR_COMPILER_VIEW_WINDOW_H

#include "runtime/base/error.h"

enum { MOST_ORDERS = 64 };

// The orders that type no character.
enum { NEXT_PLACE = 0x110000, DIG, LARGER_TOOL, SMALLER_TOOL };

typedef struct {
    unsigned key;      // a character, with A to Z in lower case, or one of the above
    bool is_shifted;   // whatever Caps Lock says
    double pointer[2]; // from -1 to 1, rightward and upward
} Order;

// What has happened since it was last asked for, and what is held down.
typedef struct {
    Order orders[MOST_ORDERS];
    int order_count;
    double drag[2];                          // in widths of the window, rightward and upward
    int forward, rightward, upward, turn[2]; // each -1, 0 or 1
    bool hurries, needs_drawing, closes;
    int width, height; // in pixels
} Input;

typedef struct Window Window;

// Makes its context current. NULL on failure.
Window *window_open(const char *title, int width, int height, VfrError *error);
void window_close(Window *window);

// Waits for an event, for at most this many seconds, which may be 0 or infinite.
Input window_input(Window *window, double patience);
void window_show(Window *window);

// Any thread may call these while a window is open. The first ends a wait, and the second gives seconds.
void window_wake(void);
double window_clock(void);

#endif
