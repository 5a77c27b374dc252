// The steps in which a lane of the result may rest on any lane of a source.
#pragma once
#include "numbers.h"

namespace devicesim::reg {
// The selected lanes of a step's mask, with the junk of their bits.
struct Selection {
    const Register& mask;
    const int width;

    bool operator[](int lane) const { return mask.bytes[lane * width] & 1; }
    Tag TagOf(int lane) const { return mask.TagOf(lane * width) & 1 ? mask.TagOf(lane * width) : 0; }
    Bits Bytes() const { return mask.Selected().Lanes(width); }
};

// The variant of a reduction, as in AscendC::ReduceType.
enum Reduction { SUM, MAX, MIN };

// What differs between reducing floats and integers.
struct Floats {
    using Number = double;
    TypeFacts type;
    bool saturates;
    double Neutral(Reduction kind) const { return kind == SUM ? 0 : kind == MAX ? -INFINITY : INFINITY; }
    double Sum(double a, double b) const { return type.bits == 32 ? float(a + b) : FloatOf(*type.format, Bits(a + b)); }
    bool Beats(Reduction kind, double a, double b) const {
        return b == b &&
               __builtin_bit_cast(uint64_t, (kind == MAX ? Larger : Smaller)(b, a)) != __builtin_bit_cast(uint64_t, b);
    }
    uint64_t Bits(double value) const { return CodeOf(*type.format, value, Rounding::TO_EVEN, saturates); }
};
struct Integers {
    using Number = int64_t;
    TypeFacts type;
    bool saturates;
    int64_t Neutral(Reduction kind) const { return kind == SUM ? 0 : kind == MAX ? Lowest(type) : Highest(type); }
    int64_t Sum(int64_t a, int64_t b) const { return saturates ? Clamped(type, a + b) : uint64_t(a) + b; }
    bool Beats(Reduction kind, int64_t a, int64_t b) const {
        return a != b && (type.hasSign ? a > b : uint64_t(a) > uint64_t(b)) == (kind == MAX);
    }
    uint64_t Bits(int64_t value) const { return value; }
};

// A sum is a tree over adjacent pairs. An extreme of the whole register has its first index in the next lane.
template <class Numbers> void Reduce(Machine& machine, const Numbers& numbers) {
    const Code& code = machine.step->code;
    const int halves = code.flags & IN_HALVES ? 2 : 1, perHalf = WIDTH / code.width, lanes = halves * perHalf;
    const int group = code.detail ? code.detail / code.width : lanes, size = numbers.type.bits / 8;
    const auto kind = Reduction(code.variant);
    const Register* sources[] = {&machine.First(), halves == 2 ? &machine.Second() : nullptr};
    const Selection selected = {machine.Mask(), code.width / halves};
    Register& result = *machine.result;
    machine.flow->chosen = halves == 2 ? Bits::All() : selected.Bytes();

    typename Numbers::Number values[WIDTH];
    for (int half = 0; half < halves; half++) Decode(*sources[half], FactsOf(code.from), values + half * perHalf);
    for (int first = 0; first < lanes; first += group) {
        Tag tag = 0;
        for (int lane = first; lane < first + group; lane++) {
            if (!selected[lane]) values[lane] = numbers.Neutral(kind);
            else tag = Worst(tag, sources[lane >= perHalf]->TagOf(lane % perHalf * code.width, code.width));
            tag = Worst(tag, selected.TagOf(lane));
        }
        int best = first, at = first / group * size;
        for (int gap = 1; kind == SUM && gap < group; gap *= 2)
            for (int lane = first; lane < first + group; lane += 2 * gap)
                values[lane] = numbers.Sum(values[lane], values[lane + gap]);
        for (int lane = first; kind != SUM && lane < first + group; lane++)
            if (numbers.Beats(kind, values[lane], values[best]) || (!selected[best] && selected[lane])) best = lane;
        result.Write(at, size, numbers.Bits(values[best])), result.Spoil(at, size, tag);
        if (kind != SUM && !code.detail) result.Write(size, size, best), result.Spoil(size, size, tag);
    }
}

inline void RunReduce(Machine& machine) {
    const TypeFacts type = FactsOf(machine.step->code.type);
    if (!HasArithmetic(type)) machine.Stop(Note::LACKING_TYPE, machine.step->code.type);
    else if (type.integral) Reduce(machine, Integers{type, type.bits < 64 && Saturates(machine, type)});
    else Reduce(machine, Floats{type, Saturates(machine, type)});
}

// After a junk bit of the mask, no place is known.
inline void Squeeze(Machine& machine, int width, Register& result) {
    const Register& source = machine.First();
    const Selection selected = {machine.Mask(), width};
    int kept = 0, known = WIDTH;
    Tag tag = 0;
    for (int lane = 0; lane < WIDTH / width; lane++) {
        if (!tag && (tag = selected.TagOf(lane))) known = kept;
        if (selected[lane]) result.CopyFrom(source, kept, lane * width, width), kept += width;
    }
    result.Spoil(known, WIDTH - known, tag);
    machine.flow->chosen = selected.Bytes();
    if (machine.step->code.variant)
        machine.toSqueeze = kept, machine.context.squeezedTag = Worst(machine.context.squeezedTag, tag);
}

inline void Unsqueeze(Machine& machine, int width, Register& result) {
    const Selection selected = {machine.Mask(), width};
    Tag tag = 0;
    for (int lane = 0, count = 0; lane < WIDTH / width;
         tag = Worst(tag, selected.TagOf(lane)), count += selected[lane++])
        result.Write(lane * width, width, count), result.Spoil(lane * width, width, tag);
}

// An index wraps around (inferred).
inline void LookUp(Machine& machine, int width, Register& result) {
    const Register &source = machine.First(), &indices = machine.Second();
    for (int at = 0; at < WIDTH; at += width) {
        int from = indices.Read(at, width) * width % WIDTH;
        result.CopyFrom(source, at, from, width), result.Spoil(at, width, indices.TagOf(at, width));
        machine.flow->chosen |= Bits::Range(from, from + width);
    }
}

inline void Histogram(Machine& machine, const Code& code, Register& result) {
    const Register &source = machine.First(), &old = machine.Old();
    const Selection selected = {machine.Mask(), 1};
    int counts[WIDTH] = {};
    Tag tag = 0;
    for (int lane = 0; lane < WIDTH; lane++) {
        counts[source.bytes[lane]] += selected[lane];
        tag = Worst(Worst(tag, selected.TagOf(lane)), selected[lane] ? source.TagOf(lane) : 0);
    }
    for (int bin = 1; code.detail && bin < WIDTH; bin++) counts[bin] += counts[bin - 1];
    for (int bin = 0; bin < WIDTH / 2; bin++) {
        result.As<uint16_t>()[bin] = old.As<uint16_t>()[bin] + counts[bin + code.variant * WIDTH / 2];
        result.Spoil(2 * bin, 2, Worst(tag, old.TagOf(2 * bin, 2)));
    }
    machine.flow->chosen = selected.Bytes(), machine.flow->readsOld = true;
}

inline void Arange(Machine& machine, const Code& code, Register& result) {
    const TypeFacts type = FactsOf(code.type);
    if (!HasArithmetic(type)) return machine.Stop(Note::LACKING_TYPE, code.type);
    const uint64_t start = machine.step->value, lanes = WIDTH / code.width;
    for (uint64_t lane = 0; lane < lanes; lane++) {
        uint64_t offset = machine.step->extra + (code.variant ? lanes - 1 - lane : lane);
        result.Write(
            lane * code.width, code.width,
            type.integral ? start + offset : CodeOf(*type.format, double(FloatOf(*type.format, start)) + offset));
    }
    result.Spoil(0, WIDTH, machine.Second().TagOf(0));
}

// Each bit serves `repeat` bytes. With 0, every other bit is dropped.
inline void BitsToMask(Machine& machine, int repeat, Register& result) {
    const Register& source = machine.First();
    for (int at = 0; at < WIDTH; at++) {
        int bit = 8 * machine.step->extra + (repeat ? at / repeat : 2 * at), byte = bit / 8 % WIDTH;
        Tag tag = source.TagOf(byte);
        result.bytes[at] = source.bytes[byte] >> bit % 8 & 1;
        if (tag >> bit % 8 & 1) result.Spoil(at, 1, tag, 1);
        machine.flow->chosen.Set(byte);
    }
}

inline void MaskToBits(Machine& machine, int width, Register& result) {
    const Selection selected = {machine.First(), width};
    for (int lane = 0; lane < WIDTH / width; lane++) {
        result.bytes[lane / 8] |= selected[lane] << lane % 8;
        if (Tag tag = selected.TagOf(lane))
            result.Tags()[lane / 8] = Worst(result.TagOf(lane / 8), WithBits(tag, 1 << lane % 8));
    }
    machine.flow->chosen = Bits::All();
}

inline void RunAcrossLanes(Machine& machine) {
    const Code& code = machine.step->code;
    const int width = code.width;
    Register& result = *machine.result;
    result.Clear();
    machine.flow->kind = Flow::ACROSS;
    switch (code.op) {
        case Op::REDUCE:
            RunReduce(machine);
            break;
        case Op::SQUEEZE:
            Squeeze(machine, width, result);
            break;
        case Op::UNSQUEEZE:
            Unsqueeze(machine, width, result);
            break;
        case Op::LOOK_UP:
            LookUp(machine, width, result);
            break;
        case Op::HISTOGRAM:
            Histogram(machine, code, result);
            break;
        case Op::ARANGE:
            Arange(machine, code, result);
            break;
        case Op::BITS_TO_MASK:
            BitsToMask(machine, code.variant, result);
            break;
        case Op::MASK_TO_BITS:
            MaskToBits(machine, code.variant, result);
            break;
        case Op::PRESET_MASK:
            for (int at = 0; at < WIDTH; at++)
                result.bytes[at] = machine.context.presetMask[at / code.variant / 64 % 2] >> at / code.variant % 64 & 1;
            break;
        default: {
            const Register& source = machine.First();
            const int from = code.variant ? WIDTH - width : 0;
            result.CopyFrom(source, 0, from, width);
            for (int done = width; done < WIDTH; done *= 2) result.CopyFrom(result, done, 0, done);
            machine.flow->chosen = Bits::Range(from, from + width);
        }
    }
    machine.Commit();
}

inline void RunCopy(Machine& machine) {
    const Register& source = machine.First();
    machine.result->CopyFrom(source, 0, 0, WIDTH), machine.result->author = source.author;
    machine.flow->kind = Flow::BY_LANE, machine.flow->chosen = Bits::All();
    machine.Commit();
}
}
