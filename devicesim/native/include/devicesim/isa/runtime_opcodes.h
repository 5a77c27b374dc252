// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/record.h"

namespace devicesim::runtime {
constexpr isa::Opcode LOAD_SCALAR{0};
constexpr isa::Opcode POLL_SCALAR{1};
constexpr isa::Opcode STORE_SCALAR{2};
constexpr isa::Opcode INDEX_PAST_ARRAY{3};
constexpr isa::Opcode PRINT_PLAIN{4};
constexpr isa::Opcode VECTOR_FUNCTION{5};
constexpr isa::Opcode LOAD_IN_VECTOR_FUNCTION{6};
}
