// The fields of a record, and the calls that hand records to the runtime. execution/records.py reads the same layouts.
#pragma once
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../isa/types.h"

namespace devicesim::isa {
enum class Opcode : int32_t;

// As in isa/records.py.
enum class Effect : int32_t { PRIVATE, REFRESHES, SHARES, COPIES, SHOWS };

enum class OperandKind : int32_t { NONE, LOCAL, GLOBAL, POINTER, SCALAR, TEXT, SET_ASIDE };

struct Operand {
    int64_t base = 0;   // LOCAL: its slot. GLOBAL: the pointer that it was made from, which a far offset may have left
    int64_t value = 0;  // an address, a pointer, a scalar's bits or a text's number
    int64_t stop = 0;   // where a tensor says that it ends
    OperandKind kind = OperandKind::NONE;
    Type type = Type::LACKING;
};

enum class FormKind : int64_t { COUNT, PRESET_COUNT, LANES, BITS, PRESET_MASK };

// For each operand, the stride between blocks and that between repeats.
struct Strides {
    int64_t operands = 0, each[3][2] = {};
};

struct Form {
    FormKind kind;
    int64_t low;  // a count, a number of lanes, or the first 64 bits of a mask
    int64_t high = 0, times = 0;
    Strides strides = {};
};

struct Object {
    int64_t handle = 0;
};
struct Text {
    int64_t number;
};
struct Slot {
    int64_t value, start, stop;
};  // any answer has this layout

template <class T, int most> struct Many {
    int64_t count = 0;
    T items[most] = {};
    Many() = default;
    template <class From> Many(const From* given, uint32_t length) : count(length < most ? length : most) {
        for (uint32_t at = 0; at < count; at++) items[at] = given[at];
    }
};
}

extern "C" {
void devicesim_issue(devicesim::isa::Opcode, devicesim::isa::Effect, const void* fields, size_t size);
void devicesim_ask(devicesim::isa::Opcode, devicesim::isa::Effect, const void* fields, size_t size,
                   devicesim::isa::Slot* answer);
// `kind` is LOCAL or GLOBAL, and `base` and `address` are as in an Operand.
void devicesim_load(devicesim::isa::OperandKind kind, int64_t base, int64_t address, void* value, size_t size);
void devicesim_store(devicesim::isa::OperandKind kind, int64_t base, int64_t address, const void* value, size_t size);
devicesim::isa::Text devicesim_text(const char* text);
}

namespace devicesim::isa {
template <class T> constexpr Type TypeOf() {
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
        constexpr int widths = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
        return Type(int(std::is_signed_v<T> ? Type::INT8 : Type::UINT8) + widths);
    } else {
        return exactTypeOf<std::remove_cv_t<T>>;
    }
}

template <class T> [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] Operand Scalar(T value) {
    Operand scalar = {0, 0, 0, OperandKind::SCALAR, TypeOf<T>()};
    __builtin_memcpy(&scalar.value, &value, sizeof(T) < 8 ? sizeof(T) : 8);
    return scalar;
}

// The unsigned type that holds the bits of a T.
template <class T>
using Unsigned = std::conditional_t<(sizeof(T) > 2), std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>,
                                    std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>;

template <class T> T FromBits(uint64_t bits) {
    T value;
    __builtin_memcpy((void*)&value, &bits, sizeof(T));
    return value;
}
}

namespace AscendC {
namespace isa_ = devicesim::isa;  // names that end in an underscore are ours, and not the toolkit's
}
