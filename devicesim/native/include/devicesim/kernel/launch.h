// What a kernel gets from its launch: arguments, tiling data, the tiling key and the workspace.
#pragma once
#include <cstring>

#include "../isa/compiled_records.h"
#include "constants.h"
#include "language.h"

// build/entry.py reads the marks.
// clang-format off
#define REGISTER_TILING_DEFAULT(...) @struct(__VA_ARGS__)@
#define ASCENDC_TPL_ARGS_DECL(name, ...) @fields(__VA_ARGS__)@
#define ASCENDC_TPL_SEL(...) @choices(__VA_ARGS__)@
#define REGISTER_TILING_FOR_TILINGKEY(keys, ...) @keyed(__VA_ARGS__)@
#define REGISTER_NONE_TILING @unsized()@
#define GET_TILING_DATA(name, pointer) GET_TILING_DATA_WITH_STRUCT(@tiling()@, name, pointer)
// clang-format on
#define GET_TILING_DATA_WITH_STRUCT(type, name, pointer) \
    type name;                                           \
    devicesim::isa::ReadTiling(name, pointer, true)
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, pointer) \
    GET_TILING_DATA_WITH_STRUCT(type, name##Copy, pointer);  \
    type* name = &name##Copy
#define GET_TILING_DATA_MEMBER(type, member, name, pointer)  \
    type name##Whole;                                        \
    devicesim::isa::ReadTiling(name##Whole, pointer, false); \
    auto& name = name##Whole.member
#define COPY_TILING_WITH_STRUCT(type, pointer, name)        \
    type name##Copy;                                        \
    memcpy((void*)&name##Copy, pointer, sizeof name##Copy); \
    type* name = &name##Copy;
#define COPY_TILING_WITH_ARRAY(type, count, pointer, name) \
    type name##Copy[count];                                \
    memcpy((void*)name##Copy, pointer, sizeof name##Copy); \
    type(*name)[count] = &name##Copy;
#define TILING_KEY_IS(key) (devicesim::isa::tiling_key_is(key))

namespace devicesim::isa {
// The structs that operator/kernels.py declares for the host's have a `layoutName_`.
template <class T> void ReadTiling(const T& to, const void* from, bool whole) {
    const char* name = "";
    if constexpr (requires { T::layoutName_; }) name = whole ? T::layoutName_ : name;
    memcpy((void*)&to, (const void*)read_tiling(int64_t(from), sizeof(T), devicesim_text(name)), sizeof(T));
}

// operator/kernels.py reads the sizes of the registered structs from the names of this function's instances.
template <size_t size> void RegisteredTilingSize() {}
template <size_t field, size_t offset> void TilingFieldAt() {}  // likewise, for operator/struct_copies.py

// What get_para_base points at: an operator's arguments in a row, and then its tiling data. operator/kernels.py makes
// one.
inline void** parameters;
template <size_t count, size_t tilingBytes> struct Parameters {
    void* words[count + (tilingBytes + 7) / 8];
    explicit Parameters(void** arguments) {
        for (size_t at = 0; at < count; at++) words[at] = *(void**)arguments[at];
        auto* tiling = (const void*)read_tiling(int64_t(words[count - 1]), tilingBytes, devicesim_text(""));
        memcpy(words + count, tiling, tilingBytes);
        parameters = words;
    }
};

// The arguments of a launch from Python, which become whatever the entry declares.
struct Pointer {
    void* value;
    template <class T> operator T*() const { return (T*)value; }
};

template <size_t size> struct Bytes {
    char bytes[size];
    template <class T, class = std::enable_if_t<std::is_class_v<T>>> operator T() const {
        static_assert(sizeof(T) == size, "the struct given in Python has another size than the entry's parameter");
        return *(const T*)bytes;
    }
};
}

namespace AscendC {
inline GM_ADDR GetUserWorkspace(GM_ADDR) { return (GM_ADDR)isa_::user_workspace(); }
inline GM_ADDR GetSysWorkSpacePtr() { return GetUserWorkspace(nullptr) - RESERVED_WORKSPACE; }
inline void SetSysWorkspace(GM_ADDR) {}
inline void SetSysWorkspaceForce(GM_ADDR) {}
}
// The toolkit declares this with the tiling structs, for copying an array out of one.
inline void copy_data_align64(uint8_t* to, const uint8_t* from, int64_t size) { memcpy(to, from, size); }
inline uint64_t get_para_base() {
    if (!devicesim::isa::parameters) devicesim::isa::lack(devicesim_text("get_para_base without a def file"));
    return uint64_t(devicesim::isa::parameters);
}
using AscendC::GetSysWorkSpacePtr;
namespace matmul = AscendC;
