// The host's side of a launch. program/host_half.py writes the calls of these.
#pragma once
#include <type_traits>
#include <utility>

#include "requests.h"

namespace devicesim::acl {
// One of the values between <<< and >>>: a number, a pointer, or the three sizes of a dim3.
struct Setting {
    uint64_t x, y = 1, z = 1;
    template <class T> Setting(const T& value) {
        if constexpr (requires { value.x + value.y + value.z; }) x = value.x, y = value.y, z = value.z;
        else x = uint64_t(value);
    }
};

// `kernel<<<settings>>>(arguments)` becomes `Configure(settings), kernel(arguments)`.
template <class... A> void Configure(const A&... values) {
    const Setting settings[] = {values...};
    Ask("configure", settings, sizeof...(A));
}

struct Argument {
    const void* bytes;
    uint64_t size, isPointer;
};

// The body of an entry on the host. `instance` is a variable of its own, whose symbol spells its template arguments.
template <class... A> void Launch(const char* instance, int cubeCores, int vectorCores, const A&... values) {
    const Argument arguments[] = {{&values, sizeof(A), std::is_pointer_v<A>}..., {}};
    Ask("launch", instance, cubeCores, vectorCores, arguments, sizeof...(A));
}

// An argument of ACLRT_LAUNCH_KERNEL, whose caller has not seen the entry. A struct comes by its address.
struct Loose {
    uint64_t whole = 0;
    double real = 0;
    Loose() = default;
    template <class T> Loose(const T& value) {
        if constexpr (std::is_class_v<T>) whole = uint64_t(&value);
        else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) whole = uint64_t(value);
        else whole = int64_t(value), real = double(value);
    }
    template <class T> T As() const {
        if constexpr (std::is_class_v<T>) return *(const T*)whole;
        else if constexpr (std::is_pointer_v<T> || std::is_integral_v<T> || std::is_enum_v<T>) return T(whole);
        else return T(real);
    }
};

template <class... P> void CallLoosely(void (*entry)(P...), const Loose* arguments, unsigned count) {
    if (count != sizeof...(P)) Ask("miscounted", count, sizeof...(P));
    [&]<unsigned... at>(std::integer_sequence<unsigned, at...>) {
        entry(arguments[at].template As<std::decay_t<P>>()...);
    }
    (std::make_integer_sequence<unsigned, sizeof...(P)>());
}

template <void (*call)(const Loose*, unsigned), class... A>
uint32_t LaunchByName(uint32_t blocks, void* stream, const A&... values) {
    const Loose arguments[] = {values..., {}};
    Configure(blocks, 0, stream);
    call(arguments, sizeof...(A));
    return 0;
}
}

#define ACLRT_LAUNCH_KERNEL(name) aclrtlaunch_##name
