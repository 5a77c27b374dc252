// The checked copies of securec.h.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstring>

using errno_t = int;
constexpr errno_t EOK = 0;
inline errno_t memset_s(void* to, size_t room, int byte, size_t size) {
    return !to || size > room ? 34 : (memset(to, byte, size), EOK);
}
inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t size) {
    return !to || size > room ? 34 : (memcpy(to, from, size), EOK);
}
inline errno_t strcat_s(char* to, size_t room, const char* from) {
    return strlen(to) + strlen(from) >= room ? 34 : (strcat(to, from), EOK);
}
inline errno_t strcpy_s(char* to, size_t room, const char* from) { return memcpy_s(to, room, from, strlen(from) + 1); }
#define sprintf_s snprintf
#define snprintf_s(to, room, count, ...) snprintf(to, std::min<size_t>(room, size_t(count) + 1), __VA_ARGS__)
#define vsnprintf_s(to, room, count, ...) vsnprintf(to, std::min<size_t>(room, size_t(count) + 1), __VA_ARGS__)
