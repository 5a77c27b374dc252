// How an operator declares itself: its definition, its hooks, its tiling structs and its template keys.
#pragma once
#include "context.h"

#define DEVICESIM_JOIN_(a, b) a##b
#define DEVICESIM_JOIN(a, b) DEVICESIM_JOIN_(a, b)
#define DEVICESIM_UNIQUE DEVICESIM_JOIN(devicesimRegistration, __COUNTER__)
// A setter whose value changes nothing here.
#define DEVICESIM_IGNORED(Name) \
    template <class... A> auto& Name(const A&...) { return *this; }

namespace ops {
enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FormatCheckOption { DEFAULT, STRICT, MAX };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };
struct OpParamDef {
    std::string name_, follows_, scalar_, convertedTo_;
    uint32_t version_ = 0;
    Option option_ = REQUIRED;
    std::vector<ge::DataType> types_;
    std::vector<ge::Format> formats_;
    bool onHost_ = false, shapeComputed_ = false, crossed_ = false, initialised_ = false;
    double initial_ = 0;
    OpParamDef& ParamType(Option option) {
        option_ = option;
        return *this;
    }
    // What makes or changes a container is in host_definition.cpp, or it would take most of a def file's time.
    OpParamDef& DataType(const std::vector<ge::DataType>& types);
    OpParamDef& DataType(std::initializer_list<ge::DataType> types);
    OpParamDef& DataTypeList(const std::vector<ge::DataType>& types) {
        crossed_ = true;
        return DataType(types);
    }
    OpParamDef& Format(const std::vector<ge::Format>& formats);
    OpParamDef& Format(std::initializer_list<ge::Format> formats);
    OpParamDef& FormatList(const std::vector<ge::Format>& formats) { return Format({formats.at(0)}); }
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& UnknownShapeFormat(std::initializer_list<ge::Format>) { return *this; }
    OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL) {
        onHost_ = true;
        return *this;
    }
    OpParamDef& OutputShapeDependOnCompute() {
        shapeComputed_ = true;
        return *this;
    }
    OpParamDef& Follow(const char* name, FollowType what = FollowType::ALL) {
        if (what <= FollowType::DTYPE) follows_ = name;
        return *this;
    }
    OpParamDef& InitValue(double value) {
        initialised_ = true, initial_ = value;
        return *this;
    }
    struct Typed {
        ScalarType type;
        double value;
    };
    OpParamDef& InitValue(Typed typed) { return InitValue(typed.value); }
    OpParamDef& Version(uint32_t version) {
        version_ = version;
        return *this;
    }
    OpParamDef& Scalar() {
        scalar_ = "aclScalar";
        return *this;
    }
    OpParamDef& ScalarList() {
        scalar_ = "aclScalarList";
        return *this;
    }
    OpParamDef& To(const char* input) {
        convertedTo_ = input;
        return *this;
    }
    OpParamDef& To(ge::DataType type) { return To(ge::TypeUtils::DataTypeToSerialString(type).c_str()); }
    DEVICESIM_IGNORED(AutoContiguous) DEVICESIM_IGNORED(IgnoreContiguous) DEVICESIM_IGNORED(Comment)
};
struct OpAttrDef {
    std::string name_, type_, default_ = "null";  // the default is JSON
    OpAttrDef& Set_(const char* type, std::string value = "null") {
        type_ = type, default_ = value;
        return *this;
    }
    OpAttrDef& AttrType(Option) { return *this; }
#define DEVICESIM_ATTRIBUTE(Name, ...)        \
    OpAttrDef& Name() { return Set_(#Name); } \
    OpAttrDef& Name(__VA_ARGS__ value)
    DEVICESIM_ATTRIBUTE(Int, int64_t);
    DEVICESIM_ATTRIBUTE(Float, float);
    DEVICESIM_ATTRIBUTE(Bool, bool);
    DEVICESIM_ATTRIBUTE(String, const char*);
    DEVICESIM_ATTRIBUTE(ListInt, std::vector<int64_t>);
    DEVICESIM_ATTRIBUTE(ListFloat, std::vector<float>);
    DEVICESIM_ATTRIBUTE(ListBool, std::vector<bool>);
    uint32_t version_ = 0;
    OpAttrDef& Version(uint32_t version) {
        version_ = version;
        return *this;
    }
    DEVICESIM_IGNORED(Comment)
};
struct Parameters {
    std::vector<OpParamDef*> inputs_, outputs_;  // they are never freed
    Parameters() = default;
    Parameters(const Parameters& other) { *this = other; }
    Parameters& operator=(const Parameters& other);  // a copy has its own, to change for another chip
    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
};
struct OpAICoreConfig : Parameters {
    std::map<std::string, std::string> extra_;
    OpAICoreConfig(const char* = nullptr);
    ~OpAICoreConfig();
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
    DEVICESIM_IGNORED(DynamicCompileStaticFlag)
    DEVICESIM_IGNORED(DynamicFormatFlag)
    DEVICESIM_IGNORED(DynamicRankSupportFlag)
    DEVICESIM_IGNORED(DynamicShapeSupportFlag)
    DEVICESIM_IGNORED(NeedCheckSupportFlag) DEVICESIM_IGNORED(PrecisionReduceFlag)
};
}

namespace gert {
struct Hooks {
    ge::graphStatus (*tiling)(TilingContext*) = nullptr;
    ge::graphStatus (*parse)(TilingParseContext*) = nullptr;
    ge::graphStatus (*shapes)(InferShapeContext*) = nullptr;
    ge::graphStatus (*types)(InferDataTypeContext*) = nullptr;
    void* (*makeCompileInfo)() = nullptr;
};
Hooks& HooksOf(const std::string& op);
struct OpImplRegisterV2 {
    Hooks* hooks_;
    OpImplRegisterV2(const char* op) : hooks_(&HooksOf(op)) {}
    auto& Tiling(decltype(Hooks::tiling) hook, size_t = 0) {
        hooks_->tiling = hook;
        return *this;
    }
    auto& InferShape(decltype(Hooks::shapes) hook) {
        hooks_->shapes = hook;
        return *this;
    }
    auto& InferDataType(decltype(Hooks::types) hook) {
        hooks_->types = hook;
        return *this;
    }
    template <class T> auto& TilingParse(decltype(Hooks::parse) hook) {
        hooks_->parse = hook, hooks_->makeCompileInfo = []() -> void* { return new T(); };
        return *this;
    }
    auto& InferOutDataTypeSameWithFirstInput() {
        return InferDataType([](InferDataTypeContext* context) {
            for (Tensor& output : context->outputs_) output.type_ = context->GetInputDataType(0);
            return ge::GRAPH_SUCCESS;
        });
    }
    auto& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
    auto& TilingInputsDataDependency(std::initializer_list<int32_t>, std::initializer_list<TilingPlacement> = {}) {
        return *this;
    }
    auto& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }
    DEVICESIM_IGNORED(InferShapeRange) DEVICESIM_IGNORED(GenSimplifiedKey) DEVICESIM_IGNORED(PrivateAttr)
};
}
#define IMPL_OP(op) static gert::OpImplRegisterV2 DEVICESIM_UNIQUE = gert::OpImplRegisterV2(#op)
#define IMPL_OP_OPTILING(op) IMPL_OP(op)
#define IMPL_OP_INFERSHAPE(op) IMPL_OP(op)
// For a tiling that may also run on the device. Here the host's always does.
#define DEVICE_IMPL_OP_OPTILING(op) \
    static gert::OpImplRegisterV2 DEVICESIM_UNIQUE = gert::OpImplRegisterV2("device " #op)

namespace ops {
struct OpAICoreDef {
    gert::Hooks* hooks_;
    std::map<std::string, void*> configs_;  // each an OpAICoreConfig
    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {});
    OpAICoreDef& SetTiling(decltype(gert::Hooks::tiling) hook) {
        hooks_->tiling = hook;
        return *this;
    }
    DEVICESIM_IGNORED(SetCheckSupport)
    DEVICESIM_IGNORED(SetOpSelectFormat) DEVICESIM_IGNORED(GetCheckSupport) DEVICESIM_IGNORED(GetOpSelectFormat)
};
enum class HcclServerType { AICPU, AICORE, CCU };
struct OpMC2Def {
    OpMC2Def& HcclGroup(std::vector<const char*>) { return *this; }
    OpMC2Def& HcclGroup(const char*) { return *this; }
    DEVICESIM_IGNORED(HcclServerType)
};
struct OpDef : Parameters {
    OpAICoreDef core_;
    std::vector<OpAttrDef*> attributes_;
    explicit OpDef(const char* name);
    ~OpDef();
    OpAttrDef& Attr(const char* name);
    OpMC2Def MC2() { return {}; }
    OpAICoreDef& AICore() { return core_; }
    OpDef& SetInferShape(decltype(gert::Hooks::shapes) hook) {
        core_.hooks_->shapes = hook;
        return *this;
    }
    OpDef& SetInferDataType(decltype(gert::Hooks::types) hook) {
        core_.hooks_->types = hook;
        return *this;
    }
    DEVICESIM_IGNORED(SetInferShapeRange)
    DEVICESIM_IGNORED(FormatMatchMode) DEVICESIM_IGNORED(Comment) DEVICESIM_IGNORED(EnableFallBack)
};
bool AddDefinition(const char* name, OpDef* definition);
}
#define OP_ADD(op, ...) static bool DEVICESIM_UNIQUE = ops::AddDefinition(#op, new op(#op))

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace optiling {
struct OpCheckFuncHelper {
    template <class... A> OpCheckFuncHelper(const A&...) {}
};
// The base of a BEGIN_TILING_DATA_DEF class. Its fields enrol as they are constructed, which gives their layout.
struct TilingDef {
    struct Field {
        const char *name, *type;
        size_t size, length, place, offset;
        bool nested;
    };
    const char* structName_;
    std::vector<Field> fields_;
    size_t end_ = 0;
    void* target_ = nullptr;  // after SetDataPtr, each field goes there as it is set
    // In the toolkit a nested struct is a view of its parent's bytes, and so is a copy of it. This leads to the nested
    // one while that lives.
    TilingDef** viewed_ = nullptr;
    TilingDef(const char* name) : structName_(name) {}
    ~TilingDef();
    void* Viewed_(const void* member) const;
    bool Enrol_(const char* name, const char* type, size_t size, size_t length, const void* member,
                bool nested = false);
    void SetDataPtr(void* target);
    void Changed_(const void* member = nullptr) const;  // by default, all
    size_t GetDataSize() const { return (end_ + 7) / 8 * 8; }
    void SaveToBuffer(void* buffer, size_t capacity, const char* file = __builtin_FILE(),
                      int line = __builtin_LINE()) const;
};
bool AddTilingStruct(const char* key, TilingDef* (*make)());
template <class T> const char* FieldType_() {
    const char* names[2][4] = {{"uint8", "uint16", "uint32", "uint64"}, {"int8", "int16", "int32", "int64"}};
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float32" : "float64";
    return std::is_same_v<T, bool> ? "bool" : names[std::is_signed_v<T>][__builtin_ctz(sizeof(T))];
}
}
#define BEGIN_TILING_DATA_DEF(Name)             \
    class Name : public ::optiling::TilingDef { \
    public:                                     \
        Name() : TilingDef(#Name) {}
#define TILING_DATA_FIELD_DEF(type, name)                                                            \
    type name##_ = {};                                                                               \
    bool name##Enrolled_ = Enrol_(#name, ::optiling::FieldType_<type>(), sizeof(type), 0, &name##_); \
    void set_##name(type value) { name##_ = value, Changed_(&name##_); }                             \
    type get_##name() const { return name##_; }
#define TILING_DATA_FIELD_DEF_ARR(type, length, name)                                                     \
    type name##_[length] = {};                                                                            \
    bool name##Enrolled_ = Enrol_(#name, ::optiling::FieldType_<type>(), sizeof(type), length, name##_);  \
    void set_##name(const type* values) { memmove(name##_, values, sizeof(name##_)), Changed_(name##_); } \
    type* get_##name() { return (type*)Viewed_(name##_); }
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
    type name;                                   \
    bool name##Enrolled_ = Enrol_(#name, #type, name.GetDataSize(), 0, &name, true);
#define END_TILING_DATA_DEF \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(key, Name) \
    static bool DEVICESIM_UNIQUE =            \
        ::optiling::AddTilingStruct(#key, []() -> ::optiling::TilingDef* { return new Name; });

namespace devicesim {
// One field of a template key. With `listed`, the key holds a value's index and not the value. build/template_keys.py
// decodes it.
struct KeyField {
    int bits;
    bool listed;
    std::vector<uint64_t> values;
};
uint64_t EncodeKey(const std::vector<KeyField>& fields, const std::vector<uint64_t>& values);
}
#define ASCENDC_TPL_ARGS_DECL(op, ...) static const std::vector<devicesim::KeyField> devicesimKeyFields = {__VA_ARGS__};
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
    {                                          \
        bits, true, { __VA_ARGS__ }            \
    }
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
    { 1, false }
#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
    { 8, false }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) \
    { 8, false }
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
    { 8, false }
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
    { 8, false }
#define ASCENDC_TPL_SEL(...)
#define GET_TPL_TILING_KEY(...) devicesim::EncodeKey(devicesimKeyFields, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
#define DEVICESIM_ITEM(name, number, size) C_DT_##name = number,
enum { DEVICESIM_DATA_TYPES(DEVICESIM_ITEM) };
#undef DEVICESIM_ITEM
#define DEVICESIM_ITEM(name, number) C_FORMAT_##name = number,
enum { DEVICESIM_FORMATS(DEVICESIM_ITEM) };
#undef DEVICESIM_ITEM
