"""A Ray cluster of a head with no CPUs and three hosts, each with a network stack and a disk of its own.

Run it only inside ISOLATED, whose namespaces have no way out and end every process in them when this one ends.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
from pathlib import Path

from devicesim_cluster.head import client_settings

from tests.engines.test_processes import wait_until
from tests.kit import A950, command

_OWN = ["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
ISOLATED = ["unshare", "--map-root-user", *_OWN]
HOSTS = {"killed": "10.77.0.2", "cut": "10.77.0.3", "bare": "10.77.0.4"}  # the last has no compiler
HEAD = "10.77.0.1"
NODE = """
import sys
from ray._private.node import Node
from ray._private.parameter import RayParams

class QuietNode(Node):
    def start_api_server(self, **_):
        pass

address, head, folder = sys.argv[1:]
soon = {"health_check_period_ms": 1000, "health_check_timeout_ms": 5000, "health_check_failure_threshold": 4}
own = dict(gcs_address=head, num_cpus=1) if head else dict(temp_dir=folder, num_cpus=0, _system_config=soon)
settings = RayParams(
    node_ip_address=address, num_gpus=0, object_store_memory=200 << 20, include_dashboard=False, no_monitor=True,
    include_log_monitor=False, node_manager_port=0, dashboard_agent_listen_port=None, **own,
)
print(QuietNode(settings, head=not head, shutdown_at_exit=False, spawn_reaper=False).address, flush=True)
sys.stdin.read()
"""
# It says when its namespaces are there, and waits for its cable.
HOST = """
mount -t tmpfs none "$HOME" && echo {} > "$HOME/ray_bootstrap_config.yaml" && echo && read plugged &&
ip link set lo up && ip address add "$0/24" dev wire && ip link set wire up && exec "$@"
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def start_host(name, head, folder):
    env = os.environ | {"HOST": name} | ({"DEVICESIM_CXX": "no-compiler-here"} if name == "bare" else {})
    node = [sys.executable, "-c", NODE, HOSTS[name], head, folder]
    host = subprocess.Popen(["unshare", *_OWN, "sh", "-c", HOST, HOSTS[name], *node], env=env, **PIPES)
    assert host.stdout.readline() == "\n"
    ip(f"link add {name} type veth peer name wire netns {host.pid}")
    ip(f"link set {name} master switch up")
    print(file=host.stdin, flush=True)
    return host


def main(folder):
    """`folder` is the head's own disk, with the tree `ops`. All hosts write to the current folder, for the test."""
    assert os.getpid() == 1 and [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    settings = client_settings(secrets.token_hex(32))
    del settings["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"]  # it would bind loopback alone
    os.environ.update(settings, HOME=folder, HOST="head", DEVICESIM_CACHE=f"{folder}/cache")
    Path(folder, "ray_bootstrap_config.yaml").write_text("{}\n")
    for words in ("link set lo up", "link add switch type bridge", f"address add {HEAD}/24 dev switch"):
        ip(words)
    ip("link set switch address 02:00:00:00:00:01 up")  # or it would take that of a port, which may go
    head = subprocess.Popen([sys.executable, "-c", NODE, HEAD, "", folder], **PIPES)
    address = head.stdout.readline().strip()
    hosts = {name: start_host(name, address, folder) for name in HOSTS}
    assert all(each.stdout.readline() for each in hosts.values())

    scale = command("run", "scale.py", "--input", "x=100000", "--soc", A950, "--address", address)
    subprocess.run(scale, check=True, stdout=sys.stderr)

    Path("hold").touch()
    words = command("sweep", f"{folder}/ops", "--budget", 1000, "--address", address, "--json")
    with subprocess.Popen(words, **PIPES) as driver:
        wait_until(lambda: all(Path(f"held-{name}").exists() for name in HOSTS) or driver.poll() is not None, 600)
        compiled = Path("compiled").read_text().splitlines()
        hosts["killed"].kill()
        ip("link set cut down")
        Path("hold").unlink()
        report = json.loads(driver.communicate()[0])
    Path("outcome.json").write_text(json.dumps({"compiled": compiled, "report": report}))


if __name__ == "__main__":
    main(sys.argv[1])
