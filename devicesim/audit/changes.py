"""Which operators a change can touch, so that --since need not audit the rest."""

from collections import defaultdict

from .index import Index, included_names, owner_of
from .operators import Operator


def _part(path: str) -> str:
    """An operator or library as a whole, or a file outside them all."""
    return owner_of(path)[0] or path


def affected(now: Index, then: Index, directories: list[str]) -> list[str]:
    new, old = now.tree.digests(), then.tree.digests()
    reached = {_part(path) for path in new.keys() | old.keys() if new.get(path) != old.get(path)}
    if not reached:
        return []
    users, removed = defaultdict(set), old.keys() - new.keys()
    for path, data in zip(now.tree.paths, now.tree.read_many(now.tree.paths), strict=True):
        for name in included_names(data or b""):
            if target := now.resolve(path, name) or (then.resolve(path, name) if removed else None):
                users[_part(target)].add(_part(path))
    pending = list(reached)
    for part in pending:
        pending += users[part] - reached
        reached |= users[part]
    registered = {
        name
        for index in (now, then)
        for name, paths in index.registrars.items()
        if any(_part(path) in reached for path in paths)
    }

    def is_registered(directory: str) -> bool:
        return any(each.name in registered for each in Operator(now, directory).members)

    return [each for each in directories if each in reached or (registered and is_registered(each))]
