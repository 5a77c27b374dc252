// Loads and stores. Most loads read a whole register whatever the mask, so a load is not held to its buffer: the lanes
// that lie outside are junk. A store touches exactly its selected lanes.
#pragma once
#include "shuffles.h"

namespace devicesim::reg {
constexpr int64_t RESERVED = 8 << 10;  // bytes of UB beyond a kernel's, which a wide load may run into

inline bool Contains(const Buffer& buffer, int64_t address) { return buffer.start <= address && address < buffer.stop; }

inline Buffer BufferAt(const Context& context, int64_t address) {
    for (const Buffer* each = context.buffers; each < context.buffers + context.bufferCount; each++)
        if (Contains(*each, address)) return *each;
    return {0, 0, context.size};
}

// A pointer does not tell its buffer. A site keeps to the one that it began in while it walks on in small steps.
inline Buffer BufferOf(Machine& machine, int64_t start) {
    size_t site = machine.step->site;
    if (site >= machine.cursors.size()) machine.cursors.resize(site + 64);
    Cursor& cursor = machine.cursors[site];
    bool walksOn = cursor.function == machine.function && cursor.buffer.number && start >= cursor.start &&
                   (start < cursor.buffer.stop || start - cursor.start <= 2 * WIDTH);
    if (!walksOn) cursor.buffer = BufferAt(machine.context, start);
    cursor.function = machine.function, cursor.start = start;
    return cursor.buffer;
}

inline void CheckAlignment(Machine& machine, const Buffer& buffer, int64_t address, int alignment) {
    if (address & (alignment - 1))
        machine.Tell(Note::MISALIGNED, machine.step->site, alignment, buffer.number, address, address);
}

inline bool IsInUb(Machine& machine, Accessor accessor, const Buffer& buffer, int64_t start, int64_t stop) {
    bool inside = start >= 0 && stop <= machine.context.size + (accessor == VECTOR_LOAD ? RESERVED : 0);
    if (!inside) machine.Stop(Note::LEAVES_UB, accessor, buffer.number, start, stop);
    return inside;
}

inline bool HasJunk(const Context& context, int64_t start, int length) {
    return memchr(context.junk + start, 1, length);
}

template <class Visit> void EachDoubted(const Machine& machine, int64_t start, int64_t stop, Visit visit) {
    const Doubted *each = machine.context.doubted, *end = each + machine.context.doubtedCount;
    each = std::partition_point(each, end, [&](const Doubted& doubted) { return doubted.site < machine.step->site; });
    for (; each < end && each->site == machine.step->site && each->start < stop; each++)
        for (int64_t byte = std::max(start, each->start); byte < std::min(stop, each->stop); byte++)
            if (!each->overwrites || (size_t(byte) < machine.stored.size() && machine.stored[byte]))
                visit(byte - start);
}

// Into a register or a window, at its byte `at`.
template <class Target>
void Read(Machine& machine, Accessor accessor, const Buffer& buffer, int64_t start, int length, Target& target,
          int at) {
    const Context& context = machine.context;
    const int64_t stop = start + length;
    if (!IsInUb(machine, accessor, buffer, start, stop)) return;
    const int64_t low = std::clamp(buffer.start, start, stop),
                  high = std::clamp(std::min(buffer.stop, context.size), low, stop);
    const int64_t present = std::clamp<int64_t>(context.size - start, 0, length);
    memcpy(target.bytes + at, context.bytes + start, present);
    if (present < length) memset(target.bytes + at + present, LITTER, length - present);
    if (low > start || high < stop) {
        Tag tag = high < stop ? machine.TagFor(OUTSIDE_BUFFER, buffer, high, stop)
                              : machine.TagFor(OUTSIDE_BUFFER, buffer, start, low);
        std::fill(target.Tags() + at, target.Tags() + at + (low - start), tag);
        std::fill(target.Tags() + at + (high - start), target.Tags() + at + length, tag);
    }
    if (HasJunk(context, low, high - low)) {
        Tag *tags = target.Tags() + at - start, fresh = 0;
        for (int64_t byte = low; byte < high; byte++) {
            if (!context.junk[byte]) continue;
            if (!context.tags[byte] && !fresh) {
                int64_t last = high;
                while (!context.junk[last - 1]) last--;
                fresh = machine.TagFor(UNWRITTEN, buffer, byte, last);
            }
            tags[byte] = context.tags[byte] ? context.tags[byte] : fresh;
        }
    }
    if (context.doubtedCount)
        EachDoubted(machine, start, stop, [&](int byte) { target.Tags()[at + byte] = context.doubtfulTag; });
    const Step& step = *machine.step;
    machine.touches.push_back({accessor, uint8_t(at), step.site, int32_t(start), int32_t(stop), buffer,
                               machine.result->name, machine.result->name, 0});
    machine.result->load = machine.touchesBefore + machine.touches.size();
}

inline void Write(Machine& machine, Accessor accessor, const Buffer& buffer, int64_t start, int length,
                  const Register& source, int at) {
    const Context& context = machine.context;
    if (!IsInUb(machine, accessor, buffer, start, start + length)) return;
    Bits unsure;
    if (context.doubtedCount)
        EachDoubted(machine, start, start + length, [&](int byte) {
            if (context.junk[start + byte] || context.bytes[start + byte] != source.bytes[at + byte]) unsure.Set(byte);
        });
    if (context.doubtedCount)
        machine.stored.resize(context.size), std::fill_n(machine.stored.begin() + start, length, true);
    memcpy(context.bytes + start, source.bytes + at, length);
    if (!source.junky) memset(context.junk + start, 0, length);
    for (int byte = 0; source.junky && byte < length; byte++)
        context.junk[start + byte] = (context.tags[start + byte] = source.tags[at + byte]) != 0;
    for (int byte = unsure.Any() ? unsure.Next(0) : WIDTH; byte < WIDTH; byte = unsure.Next(byte + 1))
        context.junk[start + byte] = 1, context.tags[start + byte] = context.doubtfulTag;
    const Step& step = *machine.step;
    machine.touches.push_back({accessor, uint8_t(at), step.site, int32_t(start), int32_t(start + length), buffer,
                               source.name, source.author, machine.result->load});
}

inline int LengthOf(const Step& step) {
    return step.extra ? step.extra : step.code.order == Order::SAME ? WIDTH : MapOf(step.code).extent;
}

inline void RunLoad(Machine& machine) {
    const Step& step = *machine.step;
    const int length = LengthOf(step);
    Register& result = *machine.result;
    Buffer buffer = BufferOf(machine, step.value);
    CheckAlignment(machine, buffer, step.value, step.code.detail);
    // It may have begun a little before the buffer that it means.
    if (step.code.flags & UNALIGNED && step.value + 32 > buffer.stop && step.value < buffer.stop)
        if (Buffer next = BufferAt(machine.context, buffer.stop); next.number) buffer = {0, 0, machine.context.size};
    if (step.code.order == Order::SAME) {
        if (length < WIDTH) result.Clear();
        Read(machine, VECTOR_LOAD, buffer, step.value, length, result, 0);
    } else {
        Window window;
        Read(machine, VECTOR_LOAD, buffer, step.value, length, window, 0);
        window.PickInto(MapOf(step.code), result);
    }
    if (int head = 32 - step.value % 32; step.code.flags & STALE_HEAD)
        result.Spoil(0, head, machine.TagFor(STALE_BLOCK, buffer, step.value, step.value + head));
}

// A lane that a junk bit of the mask decides may or may not be written, and so is junk afterwards.
inline Bits StoredLanes(const Register& mask, int width, const Register*& source, Register& spare) {
    Bits chosen = mask.Selected();
    if (!mask.junky) return chosen.Lanes(width);
    spare.CopyFrom(*source, 0, 0, WIDTH), spare.name = source->name, spare.author = source->author, source = &spare;
    for (int at = 0; at < WIDTH; at += width)
        if (mask.tags[at] & 1) spare.Spoil(at, width, mask.tags[at]), chosen.Set(at);
    return chosen.Lanes(width);
}

inline int PackingOf(const Code& code) {
    return code.order == Order::ALTERNATE ? 2 : code.order == Order::FOURTH ? 4 : 1;
}

inline void RunStore(Machine& machine) {
    const Step& step = *machine.step;
    const Code& code = step.code;
    const Register* source = &machine.First();
    const Buffer buffer = BufferOf(machine, step.value);
    CheckAlignment(machine, buffer, step.value, code.op == Op::STORE ? code.detail : 32);
    // A packed store has the mask of the wide lanes, and that of a first element has none.
    const int packed = PackingOf(code);
    Bits chosen = code.order == Order::FIRST
                      ? Bits::Below(code.width)
                      : StoredLanes(machine.Mask(), packed * code.width, source, *machine.result);
    machine.flow->chosen = chosen;
    Register narrow;
    if (packed > 1) {
        Window window;
        window.Put(0, *source);
        window.PickInto(MapOf({.width = code.width, .order = packed == 2 ? Order::PACK : Order::FOURTH}), narrow);
        narrow.name = source->name, narrow.author = source->author, source = &narrow;
    }
    if (code.op == Op::STORE)
        return chosen.EachRun([&](int start, int stop) {
            Write(machine, VECTOR_STORE, buffer, step.value + start / packed, (stop - start) / packed, *source,
                  start / packed);
        });
    for (int at = 0; at < WIDTH; at += 32)
        (chosen & Bits::Range(at, at + 32)).EachRun([&](int start, int stop) {
            Write(machine, VECTOR_STORE, buffer, step.value + at * step.extra + start - at, stop - start, *source,
                  start);
        });
}

// It takes a whole block if any lane of that is selected.
inline void LoadBlocks(Machine& machine) {
    const Step& step = *machine.step;
    const Register& mask = machine.Mask();
    const Bits chosen = mask.Selected().Lanes(step.code.width);
    const Buffer buffer = BufferOf(machine, step.value);
    CheckAlignment(machine, buffer, step.value, 32);
    machine.result->Clear();
    for (int at = 0; at < WIDTH; at += 32) {
        if (chosen.Next(at) < at + 32)
            Read(machine, VECTOR_LOAD, buffer, step.value + at * step.extra, 32, *machine.result, at);
        machine.result->Spoil(at, 32, mask.TagOf(at, 32));
    }
}

// Gathers and scatters. The mask of a gather of blocks has a bit for each index.
inline void RunIndexed(Machine& machine) {
    const Step& step = *machine.step;
    const Code& code = step.code;
    const bool blocks = code.op == Op::GATHER_BLOCKS, scatters = code.op == Op::SCATTER;
    const int width = blocks ? 32 : code.width, size = blocks ? 32 : code.from, indexSize = blocks ? 4 : code.detail;
    const Register *source = scatters ? &machine.First() : nullptr, &indices = machine.Second(), &mask = machine.Mask();
    Buffer buffer = BufferAt(machine.context, step.value);
    CheckAlignment(machine, buffer, step.value, size);
    machine.result->Clear();
    for (int lane = 0, at = 0; at < WIDTH; lane++, at += width) {
        const int maskByte = blocks ? lane * indexSize : at, read = std::min(indexSize, 4);
        Tag maskTag = mask.TagOf(maskByte) & 1 ? mask.TagOf(maskByte) : 0;
        if (maskTag && !scatters) machine.result->Spoil(at, width, maskTag);
        if (maskTag ? !scatters : !(mask.bytes[maskByte] & 1)) continue;
        if (Tag tag = Worst(maskTag, indices.TagOf(lane * indexSize, read))) {
            machine.Tell(Note::JUNK_INDEX, step.site, tag);
            continue;
        }
        const int64_t address = step.value + indices.Read(lane * indexSize, read) * (blocks ? 1 : size);
        // A base that is no buffer's start may lie before the one that it means.
        if (!machine.flow->chosen.Any() && step.value != buffer.start) buffer = BufferAt(machine.context, address);
        if (blocks) CheckAlignment(machine, buffer, address, 32);
        if (scatters) Write(machine, VECTOR_STORE, buffer, address, size, *source, at);
        else Read(machine, VECTOR_LOAD, buffer, address, size, *machine.result, at);
        for (int byte = at; byte < at + width; byte++) machine.flow->chosen.Set(byte);
    }
}

inline void Lose(Machine& machine, const Waiting& lost) {
    if (lost.start < lost.stop) machine.Tell(Note::UNFLUSHED, lost.site, 0, lost.buffer.number, lost.start, lost.stop);
}

// All of it is written at once. What a device would hold back is remembered, until it is flushed or lost.
inline void StoreUnaligned(Machine& machine, int64_t start, int64_t length) {
    const Step& step = *machine.step;
    const Register& source = machine.First();
    const Buffer buffer = BufferOf(machine, start);
    CheckAlignment(machine, buffer, start, step.code.detail);
    if (length > WIDTH) return machine.Stop(Note::TOO_LONG, length);
    if (length) Write(machine, VECTOR_STORE, buffer, start, length, source, 0);
    machine.flow->chosen = Bits::Below(length);

    Waiting& waiting = machine.waiting[step.dst];
    const bool continues = step.old != NEVER_SET && waiting.stop == start;
    if (!continues) Lose(machine, waiting);
    const int32_t stop = start + length, first = continues ? waiting.start : start;
    waiting = {step.site, std::max(first, stop / 32 * 32), stop, length || !continues ? buffer : waiting.buffer};
}

inline void Flush(Machine& machine) {
    const Step& step = *machine.step;
    auto found = machine.waiting.find(step.dst);
    if (found == machine.waiting.end()) return;
    if (step.old == NEVER_SET || (step.code.variant && found->second.stop != step.value)) Lose(machine, found->second);
    machine.waiting.erase(found);
}

inline void RunScalarAccess(Machine& machine) {
    const Step& step = *machine.step;
    const int size = step.code.width;
    const Buffer buffer = BufferAt(machine.context, step.value);
    Register& value = *machine.result;
    Context& context = machine.context;
    CheckAlignment(machine, buffer, step.value, size);
    if (step.code.op == Op::STORE_SCALAR) {
        value.Write(0, size, step.extra);
        if (step.junkScalar) value.Spoil(0, size, machine.TagFor(JUNK_SCALAR));
        return Write(machine, SCALAR_STORE, buffer, step.value, size, value, 0);
    }
    Read(machine, SCALAR_LOAD, buffer, step.value, size, value, 0);
    machine.scalarLoad = value.load;
    context.loaded = value.Read(0, size), context.loadedTag = value.TagOf(0, size), context.loadedJunkBits = 0;
    for (int byte = 0; byte < size; byte++)
        context.loadedJunkBits |= uint64_t(value.TagOf(byte) & ALL_BITS) << 8 * byte;
}

inline void RunAccess(Machine& machine) {
    const Step& step = *machine.step;
    const Op op = step.code.op;
    Context& context = machine.context;
    if (step.value == IN_A_VARIABLE) return machine.Stop(Note::IN_A_VARIABLE, 0);
    if (step.value == IN_GLOBAL_MEMORY) return machine.Stop(Note::IN_GLOBAL_MEMORY, 0);
    switch (op) {
        case Op::LOAD:
            RunLoad(machine);
            break;
        case Op::LOAD_BLOCKS:
            LoadBlocks(machine);
            break;
        case Op::STORE:
        case Op::STORE_BLOCKS:
            RunStore(machine);
            break;
        case Op::STORE_UNALIGNED:
            StoreUnaligned(machine, step.value, step.extra);
            break;
        case Op::STORE_SQUEEZED:
            if (context.squeezedTag) machine.Tell(Note::JUNK_INDEX, step.site, context.squeezedTag);
            StoreUnaligned(machine, step.value + context.squeezed, machine.toSqueeze);
            context.squeezed += step.code.variant * machine.toSqueeze;
            break;
        case Op::FLUSH:
            return Flush(machine);
        case Op::LOAD_SCALAR:
        case Op::STORE_SCALAR:
            return RunScalarAccess(machine);
        default:
            RunIndexed(machine);
    }
    if (op >= Op::STORE) machine.flow->kind = Flow::STORE, machine.stores++;
    else machine.flow->kind = Flow::LOAD, machine.loads++, machine.Commit();
}
}
