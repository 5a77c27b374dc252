// The device's side of a program's launch.
#pragma once
#include <type_traits>
#include <utility>

extern "C" int printf(const char* format, ...);

namespace devicesim::acl {
// Each of `arguments` points to the bytes of one, as the host passed it.
template <class... P> void Call(void (*entry)(P...), void** arguments) {
    [&]<unsigned... at>(std::integer_sequence<unsigned, at...>) {
        entry(*(std::remove_reference_t<P>*)arguments[at]...);
    }
    (std::make_integer_sequence<unsigned, sizeof...(P)>());
}
}
