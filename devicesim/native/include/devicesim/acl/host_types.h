// What host code may do with the device's element types, and g++ does not allow by itself.
#pragma once
#include <type_traits>

template <class Stream, class Half>
requires std::is_same_v<Half, _Float16> && requires(Stream& stream) { stream.precision(); }
Stream& operator<<(Stream& stream, Half value) {
    stream << float(value);
    return stream;
}
