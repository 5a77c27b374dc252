// Runs the programs of vector functions on UB's bytes and junk tags. It is built only for kernels that have one.
#include "across_lanes.h"
#include "by_lane.h"
#include "history.h"
#include "liveness.h"
#include "order.h"

using namespace devicesim::reg;

namespace {
constexpr size_t MOST_FLOWS = 1 << 18;  // a longer function is checked in parts
constexpr int64_t CYCLES_TO_START = 16;

// The accesses of one site to one buffer.
struct Group {
    int32_t site;
    bool stores;
    int64_t buffer;
    std::vector<Span> spans;
};

// True if any two have shared a byte.
bool Merge(std::vector<Span>& spans) {
    std::sort(spans.begin(), spans.end());
    bool shared = false;
    size_t kept = 0;
    for (Span span : spans) {
        if (!kept || span.first > spans[kept - 1].second) {
            spans[kept++] = span;
            continue;
        }
        shared |= span.first < spans[kept - 1].second;
        spans[kept - 1].second = std::max(spans[kept - 1].second, span.second);
    }
    spans.resize(kept);
    return shared;
}

std::vector<Group> Grouped(const std::vector<Touch>& touches) {
    std::vector<Group> groups;
    size_t last = 0;
    for (const Touch& touch : touches) {
        if (touch.start >= touch.stop) continue;
        auto matches = [&](const Group& group) {
            return group.site == touch.site && group.buffer == touch.buffer.number &&
                   group.stores == Stores(touch.accessor);
        };
        size_t tried = 0;
        for (; tried < groups.size() && !matches(groups[last]); tried++) last = last + 1 < groups.size() ? last + 1 : 0;
        if (tried == groups.size())
            last = tried, groups.push_back({touch.site, Stores(touch.accessor), touch.buffer.number, {}});
        std::vector<Span>& spans = groups[last].spans;
        if (!spans.empty() && spans.back().second == touch.start) spans.back().second = touch.stop;
        else spans.push_back({touch.start, touch.stop});
    }
    // Stores come first, so that a trial knows which bytes they have spilled on before it hears of loads.
    std::stable_partition(groups.begin(), groups.end(), [](const Group& group) { return group.stores; });
    return groups;
}

void Report(Machine& machine, const std::array<int64_t, 4>& head, const std::vector<Span>& spans) {
    machine.report.insert(machine.report.end(), head.begin(), head.end());
    machine.report.push_back(spans.size());
    for (const Span& span : spans) machine.report.push_back(span.first), machine.report.push_back(span.second);
}

// It tells which bytes the steps so far have accessed, and what they have left unordered.
void Account(Machine& machine) {
    KeepNeededBytes(machine);
    std::vector<Span> loaded, stored;
    bool shared = false;
    for (Group& group : Grouped(machine.touches)) {
        shared |= Merge(group.spans) && group.stores;
        std::vector<Span>& alike = group.stores ? stored : loaded;
        alike.insert(alike.end(), group.spans.begin(), group.spans.end());
        Report(machine, {group.stores ? Note::WRITES : Note::READS, group.site, group.buffer, 0}, group.spans);
    }
    // Order matters only if a store shares a byte with another access, and in most functions none does.
    Merge(loaded), stored.insert(stored.end(), loaded.begin(), loaded.end());
    if (shared || Merge(stored)) OrderCheck(machine).Run();
    machine.touchesBefore += machine.touches.size();
    machine.touches.clear(), machine.flows.clear();
}

// A load, a store and two computations can start in each cycle (uncalibrated).
void EndFunction(Machine& machine) {
    Account(machine);
    for (const auto& [handle, waiting] : machine.waiting) Lose(machine, waiting);
    machine.waiting.clear(), machine.stored.clear(), machine.function++;
    machine.context.cycles = CYCLES_TO_START + std::max({machine.loads, machine.stores, machine.computed / 2});
    machine.loads = machine.stores = machine.computed = 0;
}

void Run(Machine& machine, const Step& step) {
    const Op op = step.code.op;
    machine.Begin(step);
    if (op < Op::BARRIER) return RunAccess(machine);
    if (op == Op::BARRIER) return machine.touches.push_back({0, step.code.variant, step.site});
    if (op == Op::CLEAR_SQUEEZED) return void(machine.context.squeezed = machine.context.squeezedTag = 0);
    if (op == Op::COPY) return RunCopy(machine);
    machine.computed++;
    if (op < Op::COPY) RunByLane(machine);
    else if (op == Op::SHUFFLE) RunShuffle(machine);
    else RunAcrossLanes(machine);
}
}

#pragma GCC visibility push(default)
extern "C" {
size_t devicesim_context_size() { return sizeof(Context); }
size_t devicesim_step_size() { return sizeof(Step); }
Machine* devicesim_open_machine() { return new Machine; }
Context* devicesim_context(Machine* machine) { return &machine->context; }
void devicesim_close_machine(Machine* machine) { delete machine; }

// It runs a whole function again, on a machine of its own. The answer lasts until the next call.
void devicesim_walk_back(const Context* context, const Step* steps, int64_t count, const Sought* sought,
                         int64_t soughtCount, Trail* trail) {
    static History history;
    Machine machine;
    machine.context = *context, history = {};
    machine.context.tagFor = [](Cause, int64_t, int64_t, int64_t, int64_t) { return Tag(1 << 8 | ALL_BITS); };
    for (const Step* step = steps; step < steps + count && !machine.stopped; step++)
        Run(machine, *step), history.Keep(machine);
    history.WalkBack(machine, steps, sought, soughtCount);
    *trail = {history.sightings.data(), int64_t(history.sightings.size()), history.reads.data(),
              int64_t(history.reads.size())};
}

// Its bytes, and then whether each is junk.
void devicesim_read_register(const Machine* machine, uint32_t handle, uint8_t* to) {
    const Register* found = machine->Find(handle);
    for (int at = 0; at < WIDTH; at++)
        to[at] = found ? found->bytes[at] : 0, to[WIDTH + at] = !found || found->TagOf(at);
}

// A function comes in parts if it is long, or if it loads a scalar. The report is that of all its parts.
void devicesim_interpret(Machine* machine, const Step* steps, int32_t count, int32_t ends) {
    for (const Step* step = steps; step < steps + count && !machine->stopped; step++) Run(*machine, *step);
    if (machine->stopped) machine->flows.clear(), machine->touches.clear(), machine->waiting.clear();
    if (ends) EndFunction(*machine);
    else if (machine->flows.size() >= MOST_FLOWS) Account(*machine);
    machine->handedOver.clear();
    if (ends || machine->stopped) {
        for (auto& [head, spans] : machine->notes) Merge(spans), Report(*machine, head, spans);
        machine->notes.clear(), machine->handedOver.swap(machine->report);
    }
    machine->context.report = machine->handedOver.data(), machine->context.reportBytes = 8 * machine->handedOver.size();
}
}
#pragma GCC visibility pop
