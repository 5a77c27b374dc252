// The platform and the tiling structs, for a program that uses them.
#include "../include/devicesim/acl/acl.h"
#include "../include/devicesim/acl/requests.h"
#include "host_tables.h"
#include "tiling_structs.h"

namespace {
int64_t Attribute(aclrtDevAttr which) {
    int64_t value = 0;
    aclrtGetDeviceInfo(0, which, &value);
    return value;
}
}

// The chip is the one that is emulated, whatever name is given.
platform_ascendc::PlatformAscendC* platform_ascendc::PlatformAscendCManager::GetInstance(const char*) {
    static fe::PlatFormInfos chip;
    static PlatformAscendC platform = [] {
        chip.architecture = Attribute(ACL_DEV_ATTR_NPU_ARCH);
        chip.cubeCores = Attribute(ACL_DEV_ATTR_CUBE_CORE_NUM);
        chip.vectorCores = Attribute(ACL_DEV_ATTR_VECTOR_CORE_NUM);
        chip.ubBytes = Attribute(ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE);
        chip.l2Bytes = Attribute(ACL_DEV_ATTR_L2_CACHE_SIZE);
        return PlatformAscendC(&chip);
    }();
    return &platform;
}

bool devicesim::ChooseMatmulTiling(const std::string& wishes, AscendC::tiling::TCubeTiling& tiling) {
    return acl::Ask("choose_matmul_tiling", wishes.data(), wishes.size(), &tiling);
}

bool optiling::AddTilingStruct(const char*, TilingDef* (*)()) { return true; }
void optiling::Saved_(const TilingDef&, void*, const char*, int) {}
