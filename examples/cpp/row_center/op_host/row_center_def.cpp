#include "register/op_def_registry.h"

namespace ops {
// y = scale * (x - the mean of all rows)
class RowCenter : public OpDef {
public:
    explicit RowCenter(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("scale").AttrType(OPTIONAL).Float(1.0);
        AICore().AddConfig("ascend910b").AddConfig("ascend950");
    }
};
OP_ADD(RowCenter);
}
