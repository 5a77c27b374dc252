"""From launches that have run to what the search for a deadlock works on."""

from collections.abc import Mapping, Sequence

from ..chips import Chip
from ..scheduler.admission import all_cores
from ..scheduler.launch import Launch
from ..scheduler.search import Model, Task
from ..scheduler.state import LaunchState


def model_of(states: Sequence[LaunchState], chip: Chip) -> Model:
    streams: dict[int, list[LaunchState]] = {}
    for state in states:
        streams.setdefault(state.launch.stream, []).append(state)
    indices = {stream: index for index, stream in enumerate(streams)}

    def waits(launch: Launch) -> Mapping[int, int]:
        counts = {
            indices[stream]: position - streams[stream][0].launch.position + 1
            for stream, position in launch.after.items()
            if stream in streams and stream != launch.stream
        }
        return {index: count for index, count in counts.items() if count > 0}

    tasks = [
        [Task(each.launch.number, each.skeleton, waits(each.launch)) for each in queue] for queue in streams.values()
    ]
    return Model(tasks, all_cores(chip))
