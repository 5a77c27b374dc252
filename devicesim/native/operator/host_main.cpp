// The program into which an operator's host sources are linked. It is a process of its own, so that a crash costs
// nothing.
//
// `PROGRAM describe|structs|infer|tile` reads a case from stdin, as host_program.py writes it, and answers with one
// line of JSON: the number of an input whose values it missed, or -1, and the answer itself.
#include <execinfo.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>
#include <cstdarg>

#include "../include/devicesim/host/library/matmul.h"
#include "../runtime/json_text.h"
#include "../runtime/shape_utilities.h"
#include "../runtime/tiling_structs.h"
#include "host_definition.h"

using namespace devicesim::json_text;
using devicesim::Registered, devicesim::Registry, devicesim::TypeName;

namespace {
using MakeStruct = optiling::TilingDef* (*)();
constexpr int CPU_SECONDS = 5;
fe::PlatFormInfos chip;
std::string errors;  // the items of a JSON list
const void* tilingData;
size_t savedSize;
std::string savedLayout = "null", savedAt = "[\"\", 0]";  // of the struct at the start of the tiling data
int wanted = -1;                                          // an input whose values were asked for, and not given
int answer = 1;
int deterministic;
unsigned char reached[1 << 14];  // four bits each: a bit stands for the places in the host code whose addresses give it

std::string Place(const char* file, int line) { return "[" + Quoted(file) + "," + Whole(line) + "]"; }

std::string Layout(const optiling::TilingDef& def) {
    return "[" + Quoted(def.structName_) + "," +
           List(def.fields_,
                [&](auto& f) {
                    return "[" + Quoted(f.name) + "," + (f.nested ? Layout(Nested(def, f.place)) : Quoted(f.type)) +
                           "," + Whole(f.length) + "]";
                }) +
           "]";
}

template <class T> T Read() {
    T value{};
    std::cin >> value;
    return value;
}
std::string ReadBytes() {
    std::string hex = Read<std::string>(), bytes;
    for (size_t i = 1; i + 1 < hex.size(); i += 2) bytes += char(std::stoi(hex.substr(i, 2), nullptr, 16));
    return bytes;
}
template <class Enum> Enum ReadName() {
    std::string name = Read<std::string>();
    int number = 0;
    while (number < 255 && Ops::Base::ToString(Enum(number)) != name) number++;
    return Enum(number);
}
void ReadTensors(std::vector<gert::Tensor>& tensors, std::vector<gert::AnchorInstanceInfo>& places) {
    for (int declared = Read<int>(); declared--;) {
        places.push_back({tensors.size(), Read<size_t>()});
        for (size_t i = 0; i < places.back().count_; i++) {
            gert::Tensor& tensor = tensors.emplace_back();
            tensor.type_ = ReadName<ge::DataType>(), tensor.format_ = ReadName<ge::Format>();
            for (int rank = Read<int>(); rank--;) tensor.shape_.AppendDim(Read<int64_t>());
            tensor.data_ = ReadBytes();
        }
    }
}
gert::ComputeNodeInfo ReadCase() {
    gert::ComputeNodeInfo node;
    std::cin >> node.name_ >> chip.soc >> chip.architecture >> chip.cubeCores >> chip.vectorCores >> chip.ubBytes >>
        chip.l2Bytes >> deterministic;
    ReadTensors(node.inputs_, node.inputPlaces_);
    for (size_t i = 0; i < node.inputs_.size(); i++) node.inputs_[i].number_ = i;
    ReadTensors(node.outputs_, node.outputPlaces_);
    for (int count = Read<int>(); count--;) {
        int64_t length = Read<int64_t>();  // -1 unless it is a list
        const char* bytes = (new std::string(ReadBytes() + std::string(16, '\0')))->data();
        node.attrs_.values_.push_back(length < 0 ? (const void*)bytes
                                                 : new gert::ContinuousVector{size_t(length), bytes});
    }
    return node;
}
template <class Context> Context* With(const gert::ComputeNodeInfo& node) { return new Context{{node}}; }
std::string Failure() { return Map({{"failure", "[" + errors + "]"}}); }

std::string Infer(const gert::ComputeNodeInfo& node) {
    gert::Hooks& hooks = gert::HooksOf(node.name_);
    auto* shapes = With<gert::InferShapeContext>(node);
    auto* types = With<gert::InferDataTypeContext>(node);
    if (!hooks.shapes) return "{}";
    for (auto& output : shapes->outputs_) output.shape_.blank_ = true;
    if (hooks.shapes(shapes) != ge::GRAPH_SUCCESS) return Failure();
    // Many set nothing at all. One that skips only some outputs has no use for those, and they stay scalars.
    if (std::all_of(shapes->outputs_.begin(), shapes->outputs_.end(),
                    [](auto& t) { return t.shape_.blank_ && !t.shape_.rank_; }))
        return "{}";
    if (hooks.types) hooks.types(types);
    return Map({{"shapes", List(shapes->outputs_, [](auto& t) { return Ops::Base::ToString(t.shape_); })},
                {"types", List(types->outputs_, [](auto& t) { return TypeName(t.type_); })}});
}
std::string Structs() {
    return Map(Registered(Registry::TILING_STRUCTS), [](void* make) { return Layout(*((MakeStruct)make)()); });
}
std::string Reached() {
    std::string digits;
    for (unsigned char bits : reached) digits += "0123456789abcdef"[bits];
    return '"' + digits + '"';
}
std::string Tile(const gert::ComputeNodeInfo& node) {
    gert::Hooks& hooks = gert::HooksOf(node.name_);
    auto* parse = With<gert::TilingParseContext>(node);
    auto* context = With<gert::TilingContext>(node);
    if (!hooks.tiling) return "{}";
    tilingData = context->data_.bytes_;
    context->deterministic_ = deterministic;
    if (hooks.parse) context->compileInfo_ = parse->compileInfo_ = hooks.makeCompileInfo();
    const auto structs = Structs();
    memset(reached, 0, sizeof reached);
    if ((hooks.parse && hooks.parse(parse) != ge::GRAPH_SUCCESS) || hooks.tiling(context) != ge::GRAPH_SUCCESS)
        return Map({{"failure", "[" + errors + "]"}, {"structs", structs}});
    std::string data(context->data_.bytes_, std::min(context->data_.size_, context->data_.capacity_));
    return Map({{"key", std::to_string(context->key_)},
                {"block_dim", Whole(context->blockDim_)},
                {"mode", Whole(context->mode_)},
                {"workspace", std::to_string(context->workspaces_[0])},
                {"data", List(data, [](uint8_t byte) { return Whole(byte); })},
                {"block_dim_at", Place(context->blockDimFile_, context->blockDimLine_)},
                {"need_atomic", Whole(context->needAtomic_)},
                {"declared_ub", Whole(context->declaredUb_)},
                {"written", savedLayout},
                {"saved_at", savedAt},
                {"structs", structs},
                {"branches", Reached()}});
}

// The form comes first in a declaration. Unless it is a plain list, a number of ranges and their bounds follow.
uint64_t PlaceAmong(const std::vector<uint64_t>& declared, uint64_t value) {
    enum Form : uint64_t { RANGE, LIST };  // the values of ASCENDC_TPL_UI_RANGE and _LIST, from build/sdk.py
    uint64_t place = 0;
    size_t at = declared[0] == LIST ? 1 : 2;
    for (size_t ranges = at == 2 ? declared[1] : 0; ranges--; at += 2)
        for (uint64_t each = declared[at]; each <= declared[at + 1]; each++, place++)
            if (each == value) return place;
    for (; declared[0] != RANGE && at < declared.size(); at++, place++)
        if (declared[at] == value) return place;
    return UINT64_MAX;
}

void OnSignal(int number) {
    void* frames[32];
    int count = backtrace(frames, 32);
    dprintf(answer, "[%d, {\"signal\": %d, \"frames\": [0", wanted, number);
    for (int i = 2; i < count; i++) dprintf(answer, ", %lu", (unsigned long)frames[i] - (i > 2));
    dprintf(answer, "]}]\n");
    _exit(0);
}
// Before the operator's own constructors, which may call a function of the toolkit that is not here.
[[gnu::constructor(101)]] void CatchSignals() {
    static char room[1 << 17];
    void* frame;
    backtrace(&frame, 1);  // its first call allocates
    stack_t stack{room, 0, sizeof room};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = OnSignal, action.sa_flags = SA_ONSTACK;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM}) sigaction(number, &action, nullptr);
    itimerval limit{{}, {CPU_SECONDS, 0}};
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}
}

// The compiler calls it after each branch of the operator's code, which tells a boundary search what is new in a case.
extern "C" void __sanitizer_cov_trace_pc() {
    unsigned long place = (unsigned long)__builtin_return_address(0) / 8;
    reached[place / 4 % sizeof reached] |= 1 << place % 4;
}

int main(int, char** arguments) {
    answer = dup(1);
    dup2(2, 1);                           // what the operator prints must not mix with the answer
    setvbuf(stdout, nullptr, _IONBF, 0);  // nor be lost in a crash
    std::string command = arguments[1];
    std::string reply = command == "describe"  ? devicesim::DescribeOperators()
                        : command == "structs" ? Map({{"structs", Structs()}})
                        : command == "infer"   ? Infer(ReadCase())
                                               : Tile(ReadCase());
    fflush(stdout);
    dprintf(answer, "[%d, %s]\n", wanted, reply.c_str());
    _exit(0);
}

#define TYPE(name, number, size) \
    case number:                 \
        return "DT_" #name;
#define FORMAT(name, number) \
    case number:             \
        return #name;
std::string ge::TypeUtils::DataTypeToSerialString(DataType type) {
    switch (int(type)) { DEVICESIM_DATA_TYPES(TYPE) }
    return "UNDEFINED";
}
std::string ge::TypeUtils::FormatToSerialString(Format format) {
    switch (int(format)) { DEVICESIM_FORMATS(FORMAT) }
    return "RESERVED";
}

bool fe::PlatFormInfos::GetPlatformRes(const std::string&, const std::string& key, std::string& value) const {
    const Member known[] = {{"Short_SoC_version", soc},
                            {"NpuArch", Whole(architecture)},
                            {"ai_core_cnt", Whole(cubeCores)},
                            {"cube_core_cnt", Whole(cubeCores)},
                            {"vector_core_cnt", Whole(vectorCores)},
                            {"ub_size", Whole(ubBytes + KeptForMessages_())},
                            {"ubblock_size", "32"}};
    for (auto& [name, setting] : known)
        if (key == name) return value = setting, true;
    return false;
}
uint32_t fe::PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) {
    info = {{chip.soc}, {chip.cubeCores, chip.vectorCores, chip.l2Bytes}, {chip.ubBytes + chip.KeptForMessages_()}},
    optional = {chip.soc};
    return ge::GRAPH_SUCCESS;
}
platform_ascendc::PlatformAscendC* platform_ascendc::PlatformAscendCManager::GetInstance(const char*) {
    return new PlatformAscendC(&chip);
}
fe::PlatFormInfos* gert::TilingContext::GetPlatformInfo() const { return &chip; }
fe::PlatFormInfos* gert::TilingParseContext::GetPlatformInfo() const { return &chip; }
const void* gert::Tensor::GetAddr() const {
    if (data_.empty() && GetShapeSize() && wanted < 0) wanted = number_;
    return data_.empty() ? nullptr : data_.data();
}
gert::Hooks& gert::HooksOf(const std::string& op) {
    void*& hooks = Registered(Registry::HOOKS)[op];
    return *(Hooks*)(hooks = hooks ? hooks : new Hooks);
}

namespace optiling {
bool AddTilingStruct(const char* key, TilingDef* (*make)()) {
    void*& first = Registered(Registry::TILING_STRUCTS)[key];
    return !first && (first = (void*)make);
}
void Saved_(const TilingDef& saved, void* buffer, const char* file, int line) {
    if (buffer == tilingData &&
        (!saved.target_ || saved.GetDataSize() >= savedSize))  // not for a struct that is another's first field
        savedSize = saved.GetDataSize(), savedLayout = Layout(saved), savedAt = Place(file, line);
}
}

// The choices so far follow the case. For one more the program ends, and is run again with it.
bool devicesim::ChooseMatmulTiling(const std::string& wishes, AscendC::tiling::TCubeTiling& tiling) {
    size_t count;
    if (!(std::cin >> count)) dprintf(answer, "[-1, %s]\n", Map({{"matmul", Quoted(wishes)}}).c_str()), _exit(0);
    for (size_t i = 0; i < count; i++) std::cin >> ((int32_t*)&tiling)[i];
    return count;
}

void devicesim::LogError(const char* file, int line, const char* format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (Shows(DLOG_ERROR)) Show(DLOG_ERROR, file, line, "%s", text);
    // A tree's own macro gives no file, and writes "[file:line]...[thread] OpName:[name] text".
    const char *name = strstr(text, "OpName:["), *rest = name ? strstr(name, "] ") : nullptr;
    std::string error = text;
    if (file) error += " (" + std::string(basename(file)) + ":" + Whole(line) + ")";
    else if (rest)
        error = std::string(rest + 2) + " (" + basename(std::string(text + 1, strchr(text, ']')).c_str()) + ")";
    errors += (errors.empty() ? "" : ", ") + Quoted(error);
}
uint64_t devicesim::EncodeKey(const std::vector<KeyField>& fields, const std::vector<uint64_t>& values) {
    uint64_t key = 0, shift = 0;
    // As in the toolkit's release build, a surplus value is ignored, and a field without one stays 0.
    for (size_t i = 0; i < fields.size() && i < values.size(); shift += fields[i++].bits) {
        uint64_t code = fields[i].listed ? PlaceAmong(fields[i].values, values[i]) : values[i];
        if (fields[i].listed && code == UINT64_MAX) return UINT64_MAX;
        key |= shift < 64 ? code << shift : 0;
    }
    return shift > 64 ? UINT64_MAX : key;
}
