// How a program asks devicesim for something. program/process.py is the other end.
#pragma once
#include <cstdint>

namespace devicesim::acl {
constexpr int MOST_WORDS = 10;

// The method of that name gets the words, may read and write this process's memory, and gives the result.
int64_t Request(const char* name, const uint64_t* words, int count);

template <class... A> int64_t Ask(const char* name, A... values) {
    static_assert(sizeof...(A) <= MOST_WORDS);
    const uint64_t words[] = {uint64_t(values)..., 0};
    return Request(name, words, sizeof...(A));
}

// What a device function does if the host calls it.
[[noreturn]] void DeviceOnly();
}
