// What host code can ask about the chip.
#pragma once
#include <cstdint>
#include <string>

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3004 = 3004,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF
};
namespace fe {
enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, BT = 8 };
struct PlatFormInfos {
    uint32_t architecture, cubeCores, vectorCores;
    uint64_t ubBytes, l2Bytes;  // of UB, what GetCoreMemSize gives
    std::string soc;
    uint64_t KeptForMessages_() const { return architecture == 2201 ? 256 : 0; }  // of UB and of L1
    uint32_t GetCoreNum() const { return vectorCores; }
    uint32_t GetCoreNumByType(const std::string& type) const { return type == "AiCore" ? cubeCores : vectorCores; }
    void GetLocalMemSize(LocalMemType type, uint64_t& size) const {
        const uint64_t sizes[] = {64 << 10,   64 << 10, architecture == 2201 ? 128u << 10 : 256u << 10,
                                  512 << 10,  l2Bytes,  ubBytes + KeptForMessages_(),
                                  64ull << 30};
        size = type != LocalMemType::BT ? sizes[int(type)] : architecture == 2201 ? 1 << 10 : 4 << 10;
    }
    bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const;
    bool GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& value) const {
        return GetPlatformRes(label, key, value);
    }
};
struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
    struct {
        uint32_t ai_core_cnt, vector_core_cnt;
        uint64_t l2_size;
    } soc_info;
    struct {
        uint64_t ub_size;
    } ai_core_spec;
};
struct OptionalInfo {
    std::string soc_version;
};
struct PlatformInfoManager {
    static PlatformInfoManager& Instance() {
        static PlatformInfoManager only;
        return only;
    }
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional);
};
}
namespace platform_ascendc {
using CoreMemType = fe::LocalMemType;
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_55,
    AS31XM1,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    MC62CM12A = MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    RESERVED_VERSION = 99999
};
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
struct PlatformAscendC {
    const fe::PlatFormInfos* chip;
    uint64_t reserved_ = 0;
    PlatformAscendC(const fe::PlatFormInfos* chip) : chip(chip) {}
    uint32_t GetCoreNum() const { return chip->vectorCores; }
    uint32_t GetCoreNumAiv() const { return chip->vectorCores; }
    uint32_t GetCoreNumAic() const { return chip->cubeCores; }
    uint32_t GetCoreNumVector() const { return 0; }
    uint32_t GetVecRegLen() const { return 256; }
    void GetCoreMemSize(CoreMemType type, uint64_t& size) const {
        chip->GetLocalMemSize(type, size);
        if (type == CoreMemType::UB || type == CoreMemType::L1) size -= chip->KeptForMessages_();
        if (type == CoreMemType::UB) size -= reserved_;
    }
    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << int(size); }
    uint32_t GetResCubeGroupWorkSpaceSize() const { return chip->architecture == 2201 ? 1 << 20 : -1; }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }
    uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
    NpuArch GetCurNpuArch() const { return NpuArch(chip->architecture); }
    SocVersion GetSocVersion() const {
        return chip->architecture == 2201 ? SocVersion::ASCEND910B : SocVersion::ASCEND950;
    }
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube, uint32_t vector) const {
        if (!cube || vector < cube) return slices;
        uint32_t ratio = vector / cube, blocks = (slices + ratio - 1) / ratio;
        return ratio == 2 && blocks > cube ? 0 : blocks;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube, uint32_t vector) const {
        return CalcTschNumBlocks(slices, cube, vector);
    }
};
struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* = nullptr);
};
}
