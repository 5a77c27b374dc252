// The state of one block's vector unit: its registers, and what the running vector function has done so far.
#pragma once
#include <array>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "bits.h"
#include "exchange.h"

namespace devicesim::reg {
using isa::Type;
using Span = std::pair<int64_t, int64_t>;
using Tag = uint32_t;  // as in core/state/junk.py: an origin, and below it 8 bits that tell which bits are junk
constexpr Tag ALL_BITS = 0xff;
constexpr uint8_t LITTER = 0xa5;

inline Tag Worst(Tag one, Tag other) { return std::max(one, other) | ((one | other) & ALL_BITS); }
inline Tag WithBits(Tag tag, unsigned bits) { return bits & ALL_BITS ? (tag & ~ALL_BITS) | (bits & ALL_BITS) : 0; }

// Variables of different functions may lie at one address, so a register is known by its first write's site too.
using Name = uint64_t;

// A mask is one too, with a bit in each byte.
struct alignas(32) Register {
    uint8_t bytes[WIDTH];
    bool junky = false;  // otherwise `tags` holds anything
    bool isPattern = false;
    uint16_t slot = 0;  // in the file
    Name name = 0;
    Name author = 0;    // the register that its value was computed into, before any copies
    uint32_t load = 0;  // the number of the last access that its value has waited for
    Bits pattern;
    Tag tags[WIDTH];

    template <class T> T* As() { return (T*)bytes; }
    template <class T> const T* As() const { return (const T*)bytes; }
    Bits Selected() const { return isPattern ? pattern : Bits::Of(bytes); }

    uint64_t Read(int at, int size) const {
        uint64_t value = 0;
        memcpy(&value, bytes + at, size);
        return value;
    }
    void Write(int at, int size, uint64_t value) { memcpy(bytes + at, &value, size); }

    Tag TagOf(int at, int size = 1) const {
        Tag tag = 0;
        for (int byte = 0; junky && byte < size; byte++) tag = Worst(tag, tags[at + byte]);
        return tag;
    }
    Tag* Tags() {
        if (!junky) memset(tags, 0, sizeof tags), junky = true;
        return tags;
    }
    // Arithmetic spreads one junk bit over the whole element.
    void Spoil(int at, int size, Tag tag, Tag bits = ALL_BITS) {
        if (tag) std::fill_n(Tags() + at, size, WithBits(tag, bits));
    }
    void CopyFrom(const Register& other, int at, int from, int size) {
        memcpy(bytes + at, other.bytes + from, size);
        if (other.junky) std::copy_n(other.tags + from, size, Tags() + at);
        else if (junky) std::fill_n(tags + at, size, 0);
    }
    void Clear(int at = 0, int size = WIDTH) {
        memset(bytes + at, 0, size);
        if (junky) std::fill_n(tags + at, size, 0);
    }
};

// How a step's result rests on its sources, for working out which lanes of a load matter.
struct Flow {
    enum Kind : uint8_t { NONE, BY_LANE, ACROSS, SHUFFLE, LOAD, STORE } kind = NONE;
    bool keepsOld = false, readsOld = false;
    uint16_t dst = 0, old = 0, first = 0, second = 0, mask = 0;  // slots; 0 stands for any that need no following
    uint32_t firstTouch = 0;
    Code code;
    Bits chosen;  // the bytes that were computed; for ACROSS and STORE, those of the first source that were used
};

// Bytes of UB that a step has accessed, or a barrier.
struct Touch {
    uint8_t accessor;  // 0 for a barrier
    uint8_t variant;   // a barrier's; for a part of an access, the byte of the register at which it starts
    int32_t site, start, stop;
    Buffer buffer;
    Name name, author;  // of its register
    uint32_t load;      // for a store: the number of the last access that it has waited for
};

// The end of an unaligned store, which waits in an unaligned register.
struct Waiting {
    int32_t site, start, stop;
    Buffer buffer;
};

// Where a site has last accessed memory.
struct Cursor {
    uint32_t function = 0;
    int64_t start = 0;
    Buffer buffer = {};
};

class Machine {
public:
    Context context = {};
    std::vector<Flow> flows;
    std::vector<Touch> touches;  // a touch's number is its place, plus `touchesBefore` and 1
    uint32_t touchesBefore = 0, function = 1;
    uint32_t scalarLoad = 0;              // the number of the last; any later scalar may have been computed from it
    std::map<uint32_t, Waiting> waiting;  // by handle
    std::vector<Cursor> cursors;          // by site
    int64_t toSqueeze = 0;                // the bytes that the last Squeeze has kept
    int64_t loads = 0, stores = 0, computed = 0;
    std::map<std::array<int64_t, 4>, std::vector<Span>> notes;  // of faults, by their first four words
    std::vector<int64_t> report, handedOver;
    std::vector<bool> stored;  // by byte, in a function with doubted bytes
    bool stopped = false;

    // Of the running step.
    const Step* step = nullptr;
    Flow* flow = nullptr;
    Register* result = new Register;

    Machine() : file_(1) {}
    ~Machine() {
        delete result;
        for (Register* each : file_) delete each;
    }

    size_t Slots() const { return file_.size(); }
    const Register& At(uint16_t slot) const { return *file_[slot]; }
    const Register* Find(uint32_t handle) const {
        return handle < slots_.size() && slots_[handle] ? file_[slots_[handle]] : nullptr;
    }

    void Begin(const Step& next) {
        step = &next, flow = &flows.emplace_back();
        flow->code = next.code, flow->firstTouch = touches.size();
        result->junky = false, result->load = 0;
        bool known = next.old == next.dst && next.dst < slots_.size() && slots_[next.dst];
        result->name = result->author = known ? file_[slots_[next.dst]]->name : Name(next.site) << 32 | next.dst;
    }

    const Register& First() { return Source(step->first, flow->first); }
    const Register& Second() { return step->code.flags & HAS_SCALAR ? Scalar() : Source(step->second, flow->second); }
    const Register& Old() { return Source(step->old, flow->old); }
    const Register& Mask() { return Source(step->mask, flow->mask); }

    // The result takes the destination's place.
    void Commit() {
        if (step->dst >= slots_.size()) slots_.resize(step->dst + 1024);
        uint16_t& slot = slots_[step->dst];
        if (!slot) slot = file_.size(), file_.push_back(new Register);
        flow->dst = result->slot = slot;
        if (result->junky) result->junky = std::any_of(result->tags, result->tags + WIDTH, [](Tag tag) { return tag; });
        std::swap(file_[slot], result);
    }

    Tag TagFor(Cause cause, const Buffer& buffer = {}, int64_t start = 0, int64_t stop = 0) {
        if (cause == JUNK_SCALAR) return context.tagFor(cause, step->site, 0, 0, 0);
        Tag& tag = tags_[{cause, int64_t(step->site), buffer.number}];
        return tag ? tag : tag = context.tagFor(cause, step->site, buffer.number, start, stop);
    }

    void Tell(Note::Kind kind, int64_t site, int64_t detail, int64_t buffer = 0, int64_t start = 0, int64_t stop = 0) {
        std::vector<Span>& spans = notes[{kind, site, buffer, detail}];
        if (spans.empty() || kind == Note::UNORDERED || kind == Note::UNFLUSHED) spans.push_back({start, stop});
    }
    void Stop(Note::Kind kind, int64_t detail, int64_t buffer = 0, int64_t start = 0, int64_t stop = 0) {
        Tell(kind, step->site, detail, buffer, start, stop), stopped = true;
    }

    bool Control(int bit) const { return context.control >> bit & 1; }

private:
    const Register& Source(uint32_t handle, uint16_t& slot) {
        if (handle >= PATTERN) return Pattern(handle);
        if (handle >= slots_.size() || !slots_[handle]) return Unset();
        const Register& source = *file_[slot = slots_[handle]];
        result->load = std::max(result->load, source.load);
        return source;
    }

    const Register& Unset() {
        memset(unset_.bytes, LITTER, WIDTH), unset_.Spoil(0, WIDTH, TagFor(UNSET_REGISTER));
        return unset_;
    }

    const Register& Scalar() {
        uint64_t word = step->value;
        for (int bits = 8 * step->code.width; bits < 64; bits *= 2) word = (word & ((1ull << bits) - 1)) | word << bits;
        std::fill_n(scalar_.As<uint64_t>(), WIDTH / 8, word);
        scalar_.junky = false, result->load = std::max(result->load, scalarLoad);
        if (step->junkScalar) scalar_.Spoil(0, WIDTH, TagFor(JUNK_SCALAR));
        return scalar_;
    }

    static const Register& Pattern(uint32_t handle) {
        static std::unique_ptr<Register> known[5][4][WIDTH + 1];
        int period = std::clamp<int>(handle >> 16 & 7, 1, 4), width = 1 << (__builtin_ctz(handle >> 9 | 8));
        int lanes = std::min<int>(handle & 511, WIDTH / width);
        std::unique_ptr<Register>& made = known[period][__builtin_ctz(width)][lanes];
        if (!made) {
            made.reset(new Register), made->Clear();
            for (int lane = 0; lane < lanes; lane += period) made->bytes[lane * width] = 1;
            made->pattern = made->Selected(), made->isPattern = true;
        }
        return *made;
    }

    std::vector<Register*> file_;
    std::vector<uint16_t> slots_;  // by handle
    Register unset_, scalar_;
    std::map<std::tuple<int64_t, int64_t, int64_t>, uint32_t> tags_;
};
}
