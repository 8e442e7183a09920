"""The compute nodes of the cluster that `cluster.py start RECORD several-nodes` makes.

Each has its own network, host name, processes and /dev/shm, and its own disk under LOCAL. They are
joined by a bridge that lies in the cluster's namespace and leads nowhere else.
"""
import os
import re
import signal
import subprocess
from pathlib import Path

from cluster import BRIDGE, HOSTS

CLUSTER = Path(os.environ.get("SLURM_CONF", "")).parent
LOCAL = CLUSTER / "local"
LOG = CLUSTER / "log"
NAMESPACES = ["--net", "--pid", "--mount", "--uts", "--ipc"]

# The first process of a node. It waits until its network card has been plugged in.
BOOT = """
hostname "$1"
mount -t tmpfs tmpfs /dev/shm
mount -t tmpfs tmpfs "$3"
mkdir "$3/scratch" "$3/spool"
echo waiting
read plugged
ip link set lo up
ip address add "$2/24" dev eth0
ip link set eth0 up
slurmd -D >&2 &
echo up
wait
"""

# Stands in for ssh, as mpirun's way to a node.
REMOTE_SHELL = f"""#!/bin/sh
first_process=$(cat "{CLUSTER}/$1.pid")
shift
exec nsenter --target="$first_process" {" ".join(NAMESPACES)} sh -c "$*"
"""


class Node:
    boots = 0

    def __init__(self, name):
        self.name = name
        self.boot()

    def boot(self):
        with LOG.open("a") as log:
            self.unshare = subprocess.Popen(
                ["unshare", *NAMESPACES, "--mount-proc", "--kill-child", "bash", "-ec", BOOT,
                 "bash", self.name, HOSTS[self.name], LOCAL],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True)
        assert self.unshare.stdout.readline() == "waiting\n", LOG.read_text()
        pid = self.unshare.pid
        self.first_process = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
        (CLUSTER / f"{self.name}.pid").write_text(str(self.first_process))

        # The cable of an earlier boot may linger, but the others still know the card's address.
        Node.boots += 1
        card = f"02:00:00:00:00:{int(HOSTS[self.name].split('.')[-1]):02x}"
        subprocess.run(["ip", "link", "add", f"cable{Node.boots}", "master", BRIDGE, "up", "type",
                        "veth", "peer", "eth0", "address", card, "netns", str(pid)], check=True)
        print(file=self.unshare.stdin, flush=True)
        assert self.unshare.stdout.readline() == "up\n", LOG.read_text()

    def kill(self):
        """Every process of the node ends with its first, without warning."""
        with self.unshare:
            os.kill(self.first_process, signal.SIGKILL)

    def path(self, path):
        """A path of the node, as the test reaches it."""
        return Path(f"/proc/{self.first_process}/root{path}")

    def sent_bytes(self):
        """Through its network card."""
        counters = Path(f"/proc/{self.first_process}/net/dev").read_text()
        return int(re.search(r"eth0:(.*)", counters)[1].split()[8])
