// An operator's definition in its host program: collecting it, and describing it as definition.py reads it.
#include "host_definition.h"

#include "../runtime/host_tables.h"

using namespace devicesim::json_text;
using devicesim::Registered, devicesim::Registry, devicesim::TypeName;

namespace {
std::string Parameter(const ops::OpParamDef* p) {
    return Map({{"name", Quoted(p->name_)},
                {"optional", Whole(p->option_ == ops::OPTIONAL)},
                {"dynamic", Whole(p->option_ == ops::DYNAMIC)},
                {"types", List(p->types_, TypeName)},
                {"formats", List(p->formats_, [](auto f) { return Quoted(Ops::Base::ToString(f)); })},
                {"on_host", Whole(p->onHost_)},
                {"shape_computed", Whole(p->shapeComputed_)},
                {"crossed", Whole(p->crossed_)},
                {"version", Whole(p->version_)},
                {"scalar", Quoted(p->scalar_)},
                {"converted_to", Quoted(p->convertedTo_)},
                {"follows", Quoted(p->follows_)},
                {"initial", p->initialised_ ? Real(p->initial_) : "null"}});
}
std::string Config(const void* kept) {
    auto& config = *(const ops::OpAICoreConfig*)kept;
    return Map({{"inputs", List(config.inputs_, Parameter)},
                {"outputs", List(config.outputs_, Parameter)},
                {"extra", Map(config.extra_, Quoted)}});
}
std::string Describe(const std::string& name, const ops::OpDef& op) {
    return Map({{"name", Quoted(name)},
                {"inputs", List(op.inputs_, Parameter)},
                {"outputs", List(op.outputs_, Parameter)},
                {"configs", Map(op.core_.configs_, Config)},
                {"attributes", List(op.attributes_, [](auto& a) {
                     return "[" + Quoted(a->name_) + "," + Quoted(a->type_) + "," + a->default_ + "," +
                            Whole(a->version_) + "]";
                 })}});
}
template <class T> T& Named(std::vector<T*>& items, const char* name) {
    for (auto& item : items)
        if (item->name_ == name) return *item;
    items.emplace_back(new T)->name_ = name;
    return *items.back();
}
}

std::string devicesim::DescribeOperators() {
    auto described = [](auto& op) { return Describe(op.first, *(ops::OpDef*)op.second); };
    return Map({{"operators", List(Registered(Registry::DEFINITIONS), described)}});
}

namespace ops {
bool AddDefinition(const char* name, OpDef* definition) {
    return (Registered(Registry::DEFINITIONS)[name] = definition);
}
OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& types) { return types_ = std::vector(types), *this; }
OpParamDef& OpParamDef::DataType(std::initializer_list<ge::DataType> types) { return DataType(std::vector(types)); }
OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) {
    return formats_ = std::vector(formats), *this;
}
OpParamDef& OpParamDef::Format(std::initializer_list<ge::Format> formats) { return Format(std::vector(formats)); }
OpAICoreConfig::OpAICoreConfig(const char*) {}
OpAICoreConfig::~OpAICoreConfig() = default;
OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) { return extra_[key] = value, *this; }
OpDef::OpDef(const char* name) : core_{&gert::HooksOf(name)} {}
OpDef::~OpDef() = default;
Parameters& Parameters::operator=(const Parameters& other) {
    inputs_ = std::vector(other.inputs_), outputs_ = std::vector(other.outputs_);
    for (auto* list : {&inputs_, &outputs_})
        for (auto& each : *list) each = new OpParamDef(*each);
    return *this;
}
OpParamDef& Parameters::Input(const char* name) { return Named(inputs_, name); }
OpParamDef& Parameters::Output(const char* name) { return Named(outputs_, name); }
OpAttrDef& OpDef::Attr(const char* name) { return Named(attributes_, name); }
OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
    configs_[soc] = new OpAICoreConfig(config);
    return *this;
}
OpAttrDef& OpAttrDef::Int(int64_t value) { return Set_("Int", Whole(value)); }
OpAttrDef& OpAttrDef::Float(float value) { return Set_("Float", Real(value)); }
OpAttrDef& OpAttrDef::Bool(bool value) { return Set_("Bool", value ? "true" : "false"); }
OpAttrDef& OpAttrDef::String(const char* value) { return Set_("String", Quoted(value)); }
OpAttrDef& OpAttrDef::ListInt(std::vector<int64_t> value) { return Set_("ListInt", List(value, Whole)); }
OpAttrDef& OpAttrDef::ListFloat(std::vector<float> value) { return Set_("ListFloat", List(value, Real)); }
OpAttrDef& OpAttrDef::ListBool(std::vector<bool> value) { return Set_("ListBool", List(value, Whole)); }
}
