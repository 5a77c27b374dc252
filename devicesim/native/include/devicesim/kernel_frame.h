// The language extensions, element types and constants of a kernel, and the packing of a call.
#pragma once
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>
#include <math.h>
#include "bridge.h"
#include "half_types.h"

#define __host__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __vector__
#define __tiling_data_ptr__
#define __bf16 bfloat16_t
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __BLOCK_LOCAL__
#define __inout_pipe__(...)
#define __forceinline__ inline
#define GM_ADDR uint8_t*
#define PRELOAD(length) AscendC::ICachePreLoad(length)
#define likely(x) (x)
#define unlikely(x) (x)
// These stop the core on a device too.
#define ascendc_assert(condition, ...) \
    ((condition) ? void() : void(devicesim::Call("assertion_failed", devicesim::Text{#condition}, devicesim::Text{#__VA_ARGS__}, true)))
#define assert ascendc_assert
// A device goes on past these, and never runs the statement that ASCENDC_ASSERT is given. assertions.py knows the form.
#define ASSERT(...) DEVICESIM_ASSERT((__VA_ARGS__), #__VA_ARGS__, "")
#define ASCENDC_ASSERT(condition, ...) DEVICESIM_ASSERT((condition), #condition, #__VA_ARGS__)
#define ASCENDC_DEBUG_ASSERT ASCENDC_ASSERT
#define DEVICESIM_ASSERT(condition, text, rest) do { using devicesim_assertion = void; \
    if (!condition) devicesim::Call("assertion_failed", devicesim::Text{text}, devicesim::Text{rest}, false); } while (!"devicesim_assertion")
#define KERNEL_LOG(...)

// entry.py reads these marks from the preprocessed source, and removes them.
#define __global__ @global()@
#define __aicore__ @device()@
#define __host_aicore__ __aicore__
#define __schedmode__(number) @mode(number)@
#define KERNEL_TASK_TYPE_DEFAULT(name) @type(default, name)@
#define KERNEL_TASK_TYPE(key, name) @type(key, name)@
#define REGISTER_TILING_DEFAULT(...) @struct(__VA_ARGS__)@
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
#define ASCENDC_TPL_ARGS_DECL(name, ...) @fields(__VA_ARGS__)@
#define ASCENDC_TPL_SEL(...) @choices(__VA_ARGS__)@

#define GET_TILING_DATA_WITH_STRUCT(type, name, pointer) type name; devicesim::ReadTiling(name, pointer, true)
#define GET_TILING_DATA(name, pointer) GET_TILING_DATA_WITH_STRUCT(@tiling()@, name, pointer)
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, pointer) \
    GET_TILING_DATA_WITH_STRUCT(type, name##Copy, pointer); type* name = &name##Copy
#define GET_TILING_DATA_MEMBER(type, member, name, pointer) \
    type name##Whole; devicesim::ReadTiling(name##Whole, pointer, false); auto& name = name##Whole.member
#define TILING_KEY_IS(key) devicesim::Call("tiling_key_is", uint64_t(key)).value
#define ASCEND_IS_AIV (g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC (g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

using half = _Float16;
using float16_t = half;
using float32_t = float;
using bfloat16_t = devicesim::BFloat16;
namespace c10 { using Half = half; using BFloat16 = bfloat16_t; }
// These can be named, but an instruction on them is unsupported.
struct int4b_t { uint8_t bits; };
struct hifloat8_t { uint8_t bits; };
struct fp8_e5m2_t { uint8_t bits; };
struct fp8_e4m3fn_t { uint8_t bits; };

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
template <class A, class B> constexpr std::common_type_t<A, B> min(A a, B b) { return b < a ? b : a; }
template <class A, class B> constexpr std::common_type_t<A, B> max(A a, B b) { return a < b ? b : a; }

// Raw accesses are watched through the compiler's instrumentation, which the packing has no need of.
#define DEVICESIM_PLAIN __attribute__((no_sanitize_thread, no_sanitize_coverage))

namespace devicesim {
template <class T> using Same = std::type_identity_t<T>;
template <class T> constexpr const char* typeName =
    !std::is_integral_v<T> ? "an element type that devicesim lacks"
    : sizeof(T) == 1 ? (std::is_signed_v<T> ? "int8" : "uint8")
    : sizeof(T) == 2 ? (std::is_signed_v<T> ? "int16" : "uint16")
    : sizeof(T) == 4 ? (std::is_signed_v<T> ? "int32" : "uint32") : (std::is_signed_v<T> ? "int64" : "uint64");
template <> inline constexpr const char* typeName<half> = "float16";
template <> inline constexpr const char* typeName<bfloat16_t> = "bfloat16";
template <> inline constexpr const char* typeName<float> = "float32";
template <> inline constexpr const char* typeName<double> = "float64";
template <> inline constexpr const char* typeName<int4b_t> = "int4b_t";
template <class T> constexpr bool isReal =
    std::is_floating_point_v<T> || std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

struct Packer {
    Slot slots[48];
    unsigned count = 0;  // signed arithmetic is a call
    DEVICESIM_PLAIN void Add(Kind kind, int64_t value, int64_t extra = 0, const char* type = nullptr) {
        slots[count++] = {kind, value, extra, type};
    }
    template <class T> DEVICESIM_PLAIN void Put(const T& value) {
        if constexpr (std::is_same_v<T, bool>) Add(BOOLEAN, value);
        else if constexpr (isReal<T>) Add(REAL, __builtin_bit_cast(int64_t, double(value)));
        else if constexpr (std::is_enum_v<T> || std::is_signed_v<T>) Add(SIGNED, int64_t(value));
        else if constexpr (std::is_integral_v<T> || std::is_pointer_v<T>) Add(UNSIGNED, int64_t(value));
        else if constexpr (requires { value.Pack(*this); }) value.Pack(*this);
        else Add(TYPE, 0, 0, typeName<T>);
    }
    // An instance of the class of that name in devicesim.asc.
    template <class... A> DEVICESIM_PLAIN void Make(const char* name, const A&... fields) {
        (Put(fields), ...);
        Add(MAKE, 0, sizeof...(A), name);
    }
};
template <class T> struct Type { void Pack(Packer& to) const { to.Add(TYPE, 0, 0, typeName<std::remove_cv_t<T>>); } };
struct Object { int64_t handle; void Pack(Packer& to) const { to.Add(OBJECT, handle); } };
struct Text { const char* text; void Pack(Packer& to) const { to.Add(TEXT, 0, 0, text); } };
struct Enum {
    const char* name;
    int value;
    template <class E> Enum(const char* name, E value) : name(name), value(int(value)) {}
    void Pack(Packer& to) const { to.Make(name, value); }
};
template <class T> struct List {
    const T* items;
    int count;
    void Pack(Packer& to) const {
        for (int i = 0; i < count; i++) to.Put(items[i]);
        to.Add(LIST, 0, count);
    }
};

// Calls the function of that name in extras.py or devicesim.asc. With a leading dot it is a method of the first argument.
template <class... A> DEVICESIM_PLAIN Reply Call(const char* name, const A&... arguments) {
    Packer packer;
    Reply reply{};
    (packer.Put(arguments), ...);
    devicesim_call(name, packer.slots, packer.count, &reply);
    return reply;
}
template <class T> T As(const Reply& reply) {
    if constexpr (isReal<T>) return T(reply.real);
    else if constexpr (std::is_class_v<T>) return T{};
    else return T(reply.value);
}
// The arguments of a launch from Python, which become whatever the entry declares.
struct Pointer { void* value; template <class T> operator T*() const { return (T*)value; } };
template <size_t size> struct Bytes {
    char bytes[size];
    template <class T> requires std::is_class_v<T> operator T() const {
        static_assert(sizeof(T) == size, "the struct given in Python has another size than the entry's parameter");
        return *(const T*)bytes;
    }
};
// The structs that launching.py declares for the host's have a `layoutName_`.
template <class T> void ReadTiling(const T& to, const void* from, bool whole) {
    const char* name = "";
    if constexpr (requires { T::layoutName_; }) name = whole ? T::layoutName_ : name;
    Call("read_tiling", &to, sizeof(T), from, Text{name});
}
}

#define g_coreType (devicesim::Call("ascend_is_aic").value ? AscendC::AIC : AscendC::AIV)
// A variable, not a macro, since kernels use these names for their own.
inline int64_t block_idx, block_num;

namespace AscendC {
using ::int4b_t;
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
constexpr uint16_t ONE_BLK_SIZE = 32, DEFAULT_C0_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256, BLOCK_CUBE = 16;
constexpr uint8_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8, MAX_REPEAT_TIMES = 255;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2, ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8, B16_DATA_NUM_PER_BLOCK = 16, ONE_BLK_FLOAT_NUM = 8, ONE_BLK_HALF_NUM = 16;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64, B16_DATA_NUM_PER_REPEAT = 128, NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr int32_t ONE_REPEAT_FLOAT_SIZE = 64, ONE_REPEAT_HALF_SIZE = 128, DEFAULT_DATA_COPY_NBURST = 1;
constexpr int32_t DEFAULT_DATA_COPY_STRIDE = 0, BRCB_BROADCAST_NUMBER = 8;
constexpr uint64_t MASK_PLACEHOLDER = 0, FULL_MASK = ~0ull;
constexpr uint32_t VECTOR_REG_WIDTH = 256;
constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : 248) * 1024;

template <class A, class B> using IsSameType = std::is_same<A, B>;
template <bool test, class A, class B> using Conditional = std::conditional<test, A, B>;
template <class T, class... A> constexpr bool SupportType() { return (std::is_same_v<T, A> || ...); }
template <class T> using PrimT = T;
namespace Std {
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::is_same, std::is_same_v;
using std::false_type, std::true_type, std::is_integral, std::is_floating_point, ::min, ::max;
}

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b ? (a + b - 1) / b : 0; }
template <class T> constexpr float ToFloat(const T& value) { return value; }
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }
template <class T> T GetScalarBitcodeValue(T value) { return value; }
template <class T, class U> U GetScalarBitcodeValue(T value) { U bits{}; memcpy(&bits, &value, min(sizeof(T), sizeof(U))); return bits; }
struct AscendCUtils {
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * 8; }
    static constexpr int32_t GetC0Size() { return 32; }
    static constexpr int32_t GetC0Count(int32_t size) { return 32 / size; }
    static void SetOverflow(uint64_t keep) { devicesim::Call("set_saturation_flag", !keep); }
    static uint64_t GetRsvdCnt() { return devicesim::Call("get_gather_mask_remain_count").value; }
    static void ResetMask() { devicesim::Call("reset_mask"); }
    template <class T> static void SetMask(uint64_t high, uint64_t low) { devicesim::Call("set_vector_mask", high, low); }
    template <class T> static void SetMask(int32_t length) { devicesim::Call("set_vector_mask", length); }
};

inline int64_t GetBlockIdx() { return devicesim::Call("get_block_idx").value; }
inline int64_t GetBlockNum() { return devicesim::Call("get_block_num").value; }
inline int64_t GetSubBlockIdx() { return devicesim::Call("get_sub_block_idx").value; }
inline int64_t GetSubBlockNum() { return devicesim::Call("get_sub_block_num").value; }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetSystemCycle() { return devicesim::Call("get_system_cycle").value; }
constexpr int16_t GetDataBlockSizeInBytes() { return 32; }
inline GM_ADDR GetUserWorkspace(GM_ADDR) { return (GM_ADDR)devicesim::Call("user_workspace").value; }
inline GM_ADDR GetSysWorkSpacePtr() { return GetUserWorkspace(nullptr) - (16 << 20); }
inline void SetSysWorkspace(GM_ADDR) {}
inline void SetSysWorkspaceForce(GM_ADDR) {}
inline void InitSocState() { devicesim::Call("init_soc_state"); }
inline void Trap() { devicesim::Call("trap"); }
inline void Barrier() {}  // it only stops the compiler from moving code
inline void ICachePreLoad(int64_t) {}
inline void PrintTimeStamp(uint32_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
template <class... A> void printf(const char* format, const A&... values) {
    auto shown = [](auto value) {
        if constexpr (std::is_convertible_v<decltype(value), const char*>) return devicesim::Text{value};
        else return value;
    };
    devicesim::Call("printf", devicesim::Text{format}, shown(values)...);
}
template <class... A> void PRINTF(const char* format, const A&... values) { AscendC::printf(format, values...); }
template <int bit> int64_t ScalarGetCountOfValue(uint64_t v) { return devicesim::Call("scalar_get_count_of_value", v, bit).value; }
template <int bit> int64_t ScalarGetSFFValue(uint64_t v) { return devicesim::Call("scalar_get_sff_value", v, bit).value; }
inline int64_t CountBitsCntSameAsSignBit(int64_t v) { return devicesim::Call("count_bits_cnt_same_as_sign_bit", v).value; }
inline int64_t ScalarCountLeadingZero(uint64_t v) { return devicesim::Call("scalar_count_leading_zero", v).value; }
}
using AscendC::GetSysWorkSpacePtr;
inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline void trap() { AscendC::Trap(); }
