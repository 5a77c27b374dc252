"""Reproduce a SyncAll deadlock: two streams run one operator whose tiling forgot batch mode.

Adapt it with another operator (a name, or the path of your own file), other inputs or another chip.
"""

import devicesim


def run_on_two_streams(variant: str | None) -> None:
    operator = devicesim.load_operator("SyncBatchNormGatherStatsFused", variant)
    case = operator.case({"mean": "4x256:float32"}, {"momentum": 0.1})
    device = devicesim.Device("Ascend950PR_950z", engine="ray")

    # A launch returns at once. The streams overlap as far as free cores allow.
    calls = [devicesim.launch(operator, case, device.stream()) for _ in range(2)]
    try:
        device.synchronize()
    except devicesim.DeadlockError as error:
        print(error)
        print("  fix:", error.finding.fix)
        return

    for call in calls:
        mismatches = call.check()
        print(f"stream {call.stream.number} ended in {call.tiling.schedule_mode} mode; {len(mismatches)} mismatches")


if __name__ == "__main__":
    run_on_two_streams("before-fix")
    run_on_two_streams(None)
