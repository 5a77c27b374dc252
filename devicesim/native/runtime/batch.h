// Running a block up to the end of its next batch.
#pragma once
#include <algorithm>
#include <string_view>

#include "divisions.h"
#include "events.h"

namespace devicesim::runtime {
constexpr uintptr_t SCRIBBLED = 512;  // bytes of stack that the runtime uses for a common event
constexpr size_t MOST_NUMBERED = 4096;

inline void Start() {
    current->top = uintptr_t(__builtin_frame_address(0));
    current->library->entry(current->block->arguments);
    PassOnStore();
    End(RETURNED, 0);
}

// Null if the system has no room for its stacks.
inline Block* Open(Library* library, void** arguments, uint64_t patience) {
    Stack *plain = Stack::Take(0), *poisoned = Stack::Take(POISON);
    if (!plain || !poisoned) return nullptr;
    Block* block = new Block;
    auto fresh = [&](Stack* stack, Role role) {
        Owned execution(new Execution{block, library, stack, role, patience});
        execution->globals = library->initialGlobals;
        return execution;
    };
    block->arguments = arguments;
    block->own = fresh(plain, Role::OWN);
    block->twins.push_back(fresh(poisoned, Role::JUNK_TWIN));
    return block;
}

inline Debugging* Debug(Block& block) {
    Library& library = *block.own->library;
    library.debugged = true, library.code.Open(library.path);
    block.own->trace = block.twins[0]->trace = [](uintptr_t frame) { NoteUse(frame - SCRIBBLED), PassOnStore(); };
    return block.own->debugging = &block.debugging;
}

inline void Close(Block* block) {
    Stack* stacks[] = {block->own->stack, block->twins[0]->stack};
    delete block;
    for (Stack* stack : stacks) stack->GiveBack();
}

inline void RunOwn(Block& block) {
    Execution& own = *block.own;
    for (Continue(own, Start); own.ending == RUNNING && own.request != Request::BATCH; Continue(own, Start)) {
        if (own.request == Request::TRY_LOAD) {
            int32_t site = block.ahead.site;
            Polls polls = IsPoll(block, Start) ? Polls::YES : Polls::NO;
            block.MemoryOf(site).polls = polls;
        } else {
            Execution& twin = *block.twins.emplace_back(Fork(own, Role::WRAP_TWIN));
            twin.firstWrap = block.exchange.wrapCount - 1, twin.standIns = std::make_shared<StandIns>();
            twin.accessesSeen = block.accesses.size(), twin.wordsSeen = block.words;
        }
    }
}

inline void RunTwin(Execution& twin) {
    if (twin.ending == RUNNING) Continue(twin, Start);
    if (twin.parted) return;
    bool faulted = twin.ending > 0 || twin.ending == WILD_STORE || twin.ending == PAST_FRAME;
    if (twin.ending != RUNNING && IsBehind(twin)) NoteParting(twin, faulted ? IN_ADDRESS : IN_BRANCH);
    else if (twin.ending == RUNNING && twin.block->own->ending == RETURNED)
        NoteDifference(twin, IN_BRANCH, twin.block->words, twin.site);
}

// Runs are in the order of their first accesses, and their spans are sorted and apart.
inline void MergeAccesses(Block& block) {
    std::vector<std::vector<Span>> spans;
    size_t last = 0;
    for (const Access& access : block.accesses) {
        const Element& element = access.element;
        auto matches = [&](const Run& run) {
            return run.site == access.site && run.base == element.base && run.stores == access.stores &&
                   run.size == element.size;
        };
        size_t count = block.runs.size(), tried = 0;
        while (tried < count && !matches(block.runs[last])) last = (last + 1) % count, tried++;
        if (tried == count) {
            block.runs.push_back({access.site, int64_t(element.kind), element.base, access.stores, element.size});
            spans.emplace_back(), last = count;
        }
        block.runs[last].count++;
        std::vector<Span>& own = spans[last];
        if (!own.empty() && own.back().stop == element.pointer) own.back().stop += element.size;
        else own.push_back({element.pointer, element.pointer + element.size});
    }
    for (size_t index = 0; index < spans.size(); index++) {
        std::sort(spans[index].begin(), spans[index].end(),
                  [](const Span& a, const Span& b) { return a.start < b.start; });
        Run& run = block.runs[index];
        run.firstSpan = block.spans.size();
        for (const Span& span : spans[index]) {
            if (run.spans && span.start <= block.spans.back().stop)
                block.spans.back().stop = std::max(block.spans.back().stop, span.stop);
            else block.spans.push_back(span), run.spans++;
        }
    }
}

// Without them a loop makes the same few batches again and again, and Python has to decode each only once.
inline void SetPointersAside(Block& block) {
    for (size_t index = 0; index < block.copies.size(); index++) {
        isa::Operand sides[2];
        int64_t* fields = block.exchange.words + block.copies[index];
        memcpy((void*)sides, fields, sizeof sides);
        isa::Operand& side = sides[sides[0].kind != isa::OperandKind::GLOBAL];
        if (side.kind != isa::OperandKind::GLOBAL) continue;
        block.exchange.pointers[index] = side.value, side.value = index, side.kind = isa::OperandKind::SET_ASIDE;
        memcpy(fields, sides, sizeof sides);
    }
}

// Batches with one number have the same words.
inline int64_t NumberOf(Block& block) {
    std::string_view words((const char*)block.exchange.words, block.words * 8);
    if (block.batches.size() > MOST_NUMBERED) block.batches.clear();
    Block::Numbered& earlier = block.batches[Digest(0, words.data(), words.size())];
    if (!earlier.number || earlier.words != words) earlier = {std::string(words), ++block.batchesNumbered};
    return earlier.number;
}

// The batch's length in words, and its number of records from bit 16. Bit 32 is set if it has more than records to
// tell; if not, its own number follows.
inline int64_t RunBatch(Block& block) {
    block.words = block.records = block.programCount = 0;
    block.accesses.clear(), block.copies.clear(), block.runs.clear(), block.spans.clear();
    block.differences.clear(), block.otherWords.clear(), block.spoiled.clear();
    for (Owned& twin : block.twins) twin->accessesSeen = twin->wordsSeen = 0;

    RunOwn(block);
    for (Owned& twin : block.twins)
        if (!twin->parted) RunTwin(*twin);
    if (block.divisions) JudgeDivisions(block);

    int64_t sizes = block.words | block.records << 16;
    if (block.accesses.empty() && block.differences.empty() && block.own->ending == RUNNING)
        return SetPointersAside(block), sizes | NumberOf(block) << 33;
    MergeAccesses(block);
    for (const auto& [pointer, byte] : block.spoiledBytes) block.spoiled.push_back(byte);
    block.spoiledBytes.clear();
    Exchange& exchange = block.exchange;
    exchange.ending = block.own->ending, exchange.endingSite = block.own->site;
    exchange.runs = ListOf(block.runs), exchange.spans = ListOf(block.spans), exchange.spoiled = ListOf(block.spoiled);
    exchange.differences = ListOf(block.differences), exchange.otherWords = ListOf(block.otherWords);
    return sizes | int64_t(1) << 32;
}
}
