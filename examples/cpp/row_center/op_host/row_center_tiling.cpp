#include "log/log.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(RowCenterTiling)
TILING_DATA_FIELD_DEF(uint32_t, rows);
TILING_DATA_FIELD_DEF(uint32_t, columns);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(RowCenter, RowCenterTiling)

constexpr int64_t MOST_COLUMNS = 4096;

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    OP_CHECK_IF(shape.GetDimNum() != 2 || shape.GetShapeSize() == 0 || shape.GetDim(1) > MOST_COLUMNS,
                OP_LOGE(context, "x must be a matrix with 1 to %ld columns", MOST_COLUMNS), return ge::GRAPH_FAILED);
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    int64_t blocks = std::min<int64_t>(shape.GetDim(0), platform.GetCoreNumAiv());

    RowCenterTiling tiling;
    tiling.set_rows(shape.GetDim(0));
    tiling.set_columns(shape.GetDim(1));
    tiling.set_scale(*context->GetAttrs()->GetFloat(0));
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());

    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + blocks * shape.GetDim(1) * sizeof(float);
    context->SetTilingKey(1);
    context->SetBlockDim(blocks);
    context->SetScheduleMode(1);  // the kernel calls SyncAll
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(RowCenter).Tiling(Tile);
}
