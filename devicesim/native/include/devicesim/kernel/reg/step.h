// A step: one register operation of a vector function. The kernel makes them, the runtime collects them into a
// program, and runtime/registers runs that when pipe V comes to it.
#pragma once
#include <cstdint>

#include "../../isa/types.h"

namespace devicesim::reg {
constexpr int WIDTH = 256;  // of a register, in bytes

// clang-format off
enum class Op : uint8_t {
    // Their value is a pointer into UB.
    LOAD, LOAD_BLOCKS, GATHER, GATHER_BLOCKS, LOAD_SCALAR,
    STORE, STORE_BLOCKS, SCATTER, STORE_SCALAR, STORE_UNALIGNED, STORE_SQUEEZED, FLUSH,
    BARRIER, CLEAR_SQUEEZED,
    // Each lane comes from the same lanes of the sources.
    MOVE, FILL, SELECT, NOT, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT,
    ADD, SUB, MUL, DIV, MAX, MIN, ABS, NEG, RELU, PRELU, ABS_SUB, MUL_ADD, MUL_DST_ADD, MUL_HIGH,
    EXP, EXP_SUB, SQRT, LN, LOG2, LOG10, TRUNCATE, CARRY_SUM, CARRY_OUT, COMPARE, CAST,
    // Lanes move.
    COPY, SHUFFLE, BROADCAST, ARANGE, REDUCE, SQUEEZE, UNSQUEEZE, LOOK_UP, HISTOGRAM,
    BITS_TO_MASK, MASK_TO_BITS, PRESET_MASK,
};
// clang-format on

// Which element of a source each lane gets. The variant of a step chooses a half.
enum class Order : uint8_t {
    SAME,
    FIRST,       // in every lane
    TWICE,       // each one
    ALTERNATE,   // every other one
    FOURTH,      // every fourth one
    SPREAD,      // into every other lane, with zeros between
    SPREAD_4,    // into every fourth lane
    BLOCK,       // the first 32 bytes, again and again
    PER_BLOCK,   // each one over 32 bytes
    INTERLEAVE,  // two registers
    PACK,        // every other one, into half of the lanes
};

enum Flag : uint8_t {
    MERGES = 1,       // lanes that the mask leaves out keep their value; otherwise they become 0
    HAS_SCALAR = 2,   // the step's value takes the place of its second source
    SATURATES = 4,    // if the control register leaves that to each cast
    SUBNORMALS = 8,   // are kept by a function that otherwise flushes them to 0
    SIGNED = 16,      // a SPREAD extends the sign
    UNALIGNED = 32,   // a load that goes through an unaligned register
    STALE_HEAD = 64,  // and that register holds another block
    IN_HALVES = 128,  // a reduction of two registers, with 32 lanes in each
};

// The variant of a barrier is a set of these for the earlier accesses, and above them one for the later.
enum Accessor : uint8_t { VECTOR_STORE = 1, VECTOR_LOAD = 2, SCALAR_STORE = 4, SCALAR_LOAD = 8 };

// What is known of a step at compile time.
struct Code {
    Op op;
    uint8_t width = 1;  // of a lane, in bytes
    uint8_t type = 0;   // an isa::Type
    uint8_t from = 0;   // that of the sources, where they may differ
    uint8_t flags = 0;
    uint8_t variant = 0;  // a half, a layout, a comparison and so on
    Order order = Order::SAME;
    uint8_t detail = 0;  // the rounding of a cast, or the alignment of an access
};

// A handle names a register by where its variable lies. A mask that is a pattern needs none, and is its own handle.
constexpr uint32_t NEVER_SET = 0, PATTERN = 1u << 31;
constexpr uint32_t PatternOf(uint32_t width, uint32_t lanes, uint32_t period = 1) {
    return PATTERN | period << 16 | width << 9 | lanes;
}
constexpr uint32_t ALL_LANES = PatternOf(1, WIDTH);

// As the value of an access.
constexpr int64_t IN_A_VARIABLE = INT64_MIN, IN_GLOBAL_MEMORY = INT64_MIN + 1;

struct Step {
    Code code;
    int64_t value;      // an address in UB, or a scalar's bits
    int64_t extra;      // a length or a stride; or what a scalar store writes
    uint32_t dst, old;  // the destination, and its handle before this step
    uint32_t first, second, mask;
    int32_t site : 31;
    uint32_t junkScalar : 1;
};
}

extern "C" {
// Each pointer is to a handle, or null.
void devicesim_step(uint64_t code, void* dst, const void* first, const void* second, const void* mask, int64_t value,
                    int64_t extra);
// `stack` is where the frames of the function that has the scope, and of its callers, begin.
void devicesim_enter_vector_function(const void* stack);
// Before a call moves a pointer or a count. If that is the scalar unit's, it moves only until the scope ends.
void devicesim_borrow(void* variable, uint32_t size);
void devicesim_leave_vector_function();
}
