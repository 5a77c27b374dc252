"""Small operator trees, and the command run on them."""

import os
import subprocess

from ..kit import cli

BATCH = "context->SetScheduleMode(1);"


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def definition(name="Total", chips=("ascend910b",)):
    configs = "".join(f'AICore().AddConfig("{chip}");' for chip in chips)
    return f"class {name} : public OpDef {{ {name}() {{ {configs} }} }};\nOP_ADD({name});\n"


def entry(body, before="", generics=""):
    return f"{before}\n{generics} __global__ __aicore__ void total(GM_ADDR x, GM_ADDR tiling)\n{{\n{body}\n}}\n"


def tiling(body="", before="", name="Total", launch="context->SetBlockDim(cores);"):
    return f"""{before}
static ge::graphStatus Tile(gert::TilingContext* context)
{{
    {body}
    {launch}
    return ge::GRAPH_SUCCESS;
}}
IMPL_OP_OPTILING({name}).Tiling(Tile).TilingParse<Info>(Prepare);
"""


def template(name, key, post="", capable="rows > 1", base="TilingBaseClass", macro="REGISTER_OPS_TILING_TEMPLATE"):
    return f"""
class {name} : public {base} {{
    bool IsCapable() override {{ return {capable}; }}
    ge::graphStatus DoOpTiling() override {{ return ge::GRAPH_SUCCESS; }}
    ge::graphStatus PostTiling() override {{ context->SetBlockDim(cores); {post} return ge::GRAPH_SUCCESS; }}
    uint64_t GetTilingKey() const override {{ return {key}; }}
}};
{macro}(Total, {name}, 10);
"""


def templates(*classes):
    return tiling("return TilingRegistry::GetInstance().DoTilingImpl(context);", "".join(classes), launch="")


def operator(kernel, host, folder="math/total", chips=("ascend910b",), name="Total"):
    return {
        f"{folder}/op_kernel/total.cpp": kernel,
        f"{folder}/op_host/total_tiling.cpp": host,
        f"{folder}/op_host/total_def.cpp": definition(name, chips),
    }


FAULTY = operator(entry("SyncAll();"), tiling())
FIXED = operator(entry("SyncAll();"), tiling(BATCH))


def audit(root, *words):
    ran = cli("audit", str(root), "--json", *map(str, words))
    return ran.status, ran.json


def verdict(root, files):
    """The findings' messages, or `undecided`."""
    report = audit(write(root, files))[1]
    assert report["status"] != "invalid"
    return [each["message"] for each in report["findings"]] or ("undecided" if report["undecided"] else [])


def git(root, *words):
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", "-C", root, *identity, *words], check=True, capture_output=True, env=os.environ | settings)


def commit(root, files):
    write(root, files)
    for words in (["init"], ["add", "."], ["commit", "-m", "Change"]):
        git(root, *words)
    return root
