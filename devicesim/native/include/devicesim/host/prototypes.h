// An operator's prototype for the graph engine. The def file says the same, so it is read and dropped.
#pragma once

namespace devicesim {
struct Prototype {
    constexpr Prototype Next() const { return {}; }
};
}
#define REG_OP(name) \
    static constexpr auto DEVICESIM_UNIQUE = devicesim::Prototype {}
#define INPUT(...) Next()
#define OPTIONAL_INPUT(...) Next()
#define DYNAMIC_INPUT(...) Next()
#define OUTPUT(...) Next()
#define DYNAMIC_OUTPUT(...) Next()
#define ATTR(...) Next()
#define REQUIRED_ATTR(...) Next()
#define DATATYPE(...) Next()
#define OP_END_FACTORY_REG(name) Next();
