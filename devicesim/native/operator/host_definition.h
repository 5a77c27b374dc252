// What the two sources of a host program share. They are two so that they compile at once.
#pragma once
#include "../include/devicesim/host/host.h"
#include "../runtime/json_text.h"

namespace devicesim {
enum class Registry { DEFINITIONS, HOOKS, TILING_STRUCTS };

// By name. One type of map serves all three, since each type takes g++ a tenth of a second.
inline std::map<std::string, void*>& Registered(Registry which) {
    static std::map<std::string, void*> items[3];
    return items[int(which)];
}

inline std::string TypeName(ge::DataType type) { return json_text::Quoted(Ops::Base::ToString(type)); }

std::string DescribeOperators();
}
