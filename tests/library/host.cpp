// Prints what the library's host functions answer: a name, and two figures.
#include <cstdio>

#include "tiling/tiling_api.h"

using namespace AscendC;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint32_t, first);
TILING_DATA_FIELD_DEF_STRUCT(optiling::SoftMaxTiling, rounds);
END_TILING_DATA_DEF;

int main() {
    auto& chip = *platform_ascendc::PlatformAscendCManager::GetInstance();
    ge::Shape flat({2048}), one({1}), rows({24, 100}), column({24, 1}), tokens({2, 12, 64}), none({2, 12, 60});
    uint32_t a = 0, b = 0;
    auto show = [&](const char* name) { printf("%s: %u %u\n", name, a, b); };

    GetTanhMaxMinTmpSize(flat, 2, false, a, b), show("Tanh");
    GetTanhTmpBufferFactorSize(2, a, b), show("Tanh's factor");
    GetSinMaxMinTmpSize(flat, 4, false, a, b), show("Sin");
    GetSinMaxMinTmpSize(flat, 4, true, a, b), show("Sin, reusing");
    GetPowerMaxMinTmpSize(flat, one, false, 4, false, a, b), show("Power");
    GetRoundMaxMinTmpSize(chip, flat, 2, false, a, b), show("Round");
    GetReduceSumMaxMinTmpSize(rows, ge::DT_FLOAT, ReducePattern::RA, true, false, a, b), show("ReduceSum");
    GetBroadCastMaxMinTmpSize(chip, column, rows, 4, false, a, b), show("Broadcast");
    GetLayerNormMaxMinTmpSize(tokens, 2, false, a, b), show("LayerNorm");
    a = GetSoftMaxMaxTmpSize(rows, 4, false), b = GetSoftMaxMinTmpSize(rows, 4, false), show("SoftMax");
    TopKConfig unsorted{TopKAlgo::RADIX_SELECT, TopKOrder::UNSET, false};
    GetTopKMaxMinTmpSize(1024, 1, 8, false, false, TopKMode::TOPK_NORMAL, true, ge::DT_FLOAT, unsorted, a, b);
    show("TopK by radix");

    Outer outer;
    SoftMaxTilingFunc(rows, 4, 20 * 688, outer.rounds);
    uint32_t words[64];
    outer.SaveToBuffer(words, sizeof words);
    a = outer.rounds.get_splitM(), b = words[outer.GetDataSize() / 4 - 3], show("rows of a round, and of the last");

    tiling::RmsNormTiling norm;
    a = GetRmsNormTilingInfo(tokens, none, 287, 4, norm), b = GetRmsNormTilingInfo(tokens, none, 288, 4, norm);
    show("whether RmsNorm fits");
    a = norm.originalHLength, b = norm.loopRound, show("its row and its rounds");
}
