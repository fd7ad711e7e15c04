#include "ui/tui/key.h"

#include "ui/present/printable.h"

#include <stdio.h>
#include <string.h>

Key key_named(const char *name) {
    Key key = {KEY_PRESSED};
    snprintf(key.name, sizeof key.name, "%.*s", (int)strcspn(name, " "), name);
    return key;
}

bool key_is(const Key *key, const char *names) {
    size_t wanted = strlen(key->name);
    while (wanted && *names) {
        size_t length = strcspn(names, " ");
        if (length == wanted && !memcmp(names, key->name, length))
            return true;
        names += length + (names[length] == ' ');
    }
    return false;
}

const char *key_text(const Key *key) {
    if (key->kind != KEY_PRESSED || !key->name[0])
        return key->text;
    if (key_is(key, "Space"))
        return " ";
    uint32_t code;
    int width;
    return key->name[text_decode(key->name, &code, &width)] ? NULL : key->name;
}

int key_stride(const Key *key, int page) {
    enum { WHEEL_ROWS = 3, ALL_ROWS = 1 << 24 };
    int rows = key_is(key, "Up Down")             ? 1
               : key_is(key, "WheelUp WheelDown") ? WHEEL_ROWS
               : key_is(key, "PageUp PageDown")   ? page
               : key_is(key, "Home End")          ? ALL_ROWS
                                                  : 0;
    return key_is(key, "Up WheelUp PageUp Home") ? -rows : rows;
}
