"""A real Slurm for the tests, in namespaces of its own.

    cluster.py start RECORD one-node|several-nodes
    cluster.py run RECORD COMMAND...
    cluster.py stop RECORD

RECORD is a file that says where the cluster is. Its network has no link to the machine's, so it
reaches no other Slurm and none reaches it. Its processes all end with the first, so no job outlives
it. With one node, the controller and the node share a host. With several, this starts the
controller and a bridge, and the test boots the nodes with nodes.py.
"""
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SKIPPED = 77
PROGRAMS = ["slurmctld", "slurmd", "sbatch", "munged", "mungekey", "ip", "unshare", "nsenter"]
NAMESPACES = ["--net", "--pid", "--mount", "--uts"]
UNSHARE = ["unshare", *NAMESPACES, "--mount-proc", "--kill-child"]
LIFETIME_S = 3600  # in case CTest is interrupted before it stops the cluster
PATIENCE_S = 120

# These addresses are set aside for examples, so no real host has them.
SUBNET = "192.0.2.0/24"
NODE_NAMES = ["node1", "node2", "node3"]
HOSTS = {name: f"192.0.2.{number}" for number, name in enumerate([*NODE_NAMES, "head"], 1)}
BRIDGE = "bridge0"

CONFIGURATION = """
ClusterName=test
SlurmUser=root
AuthInfo=socket={directory}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={directory}/state
SlurmdSpoolDir={directory}/local/spool
TmpFS={directory}/local
SlurmctldPidFile={directory}/slurmctld.pid
SlurmdPidFile={directory}/local/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1200
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MessageTimeout=60
MinJobAge=3600
ReturnToService=2
MailProg=/bin/true
SlurmctldHost={controller}
NodeName={nodes} CPUs=16 RealMemory=64000
PartitionName=all Nodes=ALL Default=YES State=UP
"""

SHAPES = {
    "one-node": {"controller": "localhost(127.0.0.1)", "nodes": "localhost NodeAddr=127.0.0.1"},
    "several-nodes": {"controller": "head", "nodes": ",".join(NODE_NAMES)},
}


def network_commands(directory, shape):
    if shape == "one-node":
        # Slurm's name look-ups fail on a machine whose only address is 127.0.0.1.
        return [["hostname", "localhost"], ["ip", "address", "add", "127.0.0.2/8", "dev", "lo"]]

    (directory / "hosts").write_text("".join(
        f"{address} {name}\n" for name, address in {"localhost": "127.0.0.1", **HOSTS}.items()))
    return [["hostname", "head"], ["mount", "--bind", directory / "hosts", "/etc/hosts"],
            ["ip", "link", "add", BRIDGE, "address", "02:00:00:00:01:00", "up", "type", "bridge"],
            ["ip", "address", "add", f"{HOSTS['head']}/24", "dev", BRIDGE]]


def serve(directory, shape):
    """The first process of the namespaces."""
    for command in (["ip", "link", "set", "lo", "up"], *network_commands(directory, shape),
                    ["mungekey", "--create", f"--keyfile={directory}/munge.key"]):
        subprocess.run(command, check=True)

    subprocess.run(["munged", "--force", "--origin=127.0.0.1", f"--socket={directory}/munge.socket",
                    *(f"--{kind}-file={directory}/munge.{kind}"
                      for kind in ("key", "pid", "seed", "log"))], check=True)
    for daemon in ["slurmctld", "slurmd"] if shape == "one-node" else ["slurmctld"]:
        os.spawnlp(os.P_NOWAIT, daemon, daemon, "-D")

    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    signal.alarm(LIFETIME_S)
    (directory / "started").touch()
    while True:
        os.wait()


def environment_of(directory):
    """Without the settings of a Slurm that the tests themselves may be running under."""
    inherited = {name: value for name, value in os.environ.items()
                 if not name.startswith(("SLURM", "SBATCH_", "SRUN_", "SQUEUE_", "SCANCEL_"))}
    return {**inherited, "SLURM_CONF": f"{directory}/slurm.conf"}


def first_process(cluster):
    """The id of the process that serves the cluster, or None if it has ended."""
    try:
        pid = cluster["unshare"]
        child = int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
        return child if cluster["directory"] in Path(f"/proc/{child}/cmdline").read_text() else None
    except (OSError, ValueError):
        return None


def inside(cluster, command, **options):
    return subprocess.run(
        ["nsenter", f"--target={first_process(cluster)}", *NAMESPACES, "--wd=.", *command],
        env=environment_of(cluster["directory"]), **options)


def is_ready(cluster, shape):
    if not Path(cluster["directory"], "started").exists():
        return False
    states = inside(cluster, ["sinfo", "--noheader", "--format=%t"], capture_output=True).stdout
    return states == b"idle\n" if shape == "one-node" else bool(states)


def obstacle():
    missing = [program for program in PROGRAMS if shutil.which(program) is None]
    if missing:
        return f"there is no {', '.join(missing)}"
    if subprocess.run([*UNSHARE, "true"]).returncode != 0:
        return "this user may not make namespaces"
    return None


def start(record, shape):
    stop(record)
    if reason := obstacle():
        print(f"Skipped: {reason}")
        return SKIPPED

    directory = Path(tempfile.mkdtemp(prefix="shardprof-slurm-"))
    (directory / "local").mkdir()
    (directory / "slurm.conf").write_text(
        CONFIGURATION.format(directory=directory, **SHAPES[shape]))
    with (directory / "log").open("a") as log:
        unshare = subprocess.Popen(
            [*UNSHARE, sys.executable, __file__, "serve", directory, shape],
            start_new_session=True, env=environment_of(directory), stdin=subprocess.DEVNULL,
            stdout=log, stderr=log)
    cluster = {"unshare": unshare.pid, "directory": str(directory)}
    record.write_text(json.dumps(cluster))

    deadline = time.monotonic() + PATIENCE_S
    while not is_ready(cluster, shape):
        if unshare.poll() is not None or time.monotonic() > deadline:
            print("Slurm did not start:", (directory / "log").read_text(), sep="\n")
            stop(record)
            return 1
        time.sleep(0.1)
    return 0


def run(record, *command):
    if not record.exists():
        print("Skipped: no cluster was started")
        return SKIPPED
    return inside(json.loads(record.read_text()), command).returncode


def stop(record):
    if record.exists():
        cluster = json.loads(record.read_text())
        if pid := first_process(cluster):
            process = os.pidfd_open(pid)
            signal.pidfd_send_signal(process, signal.SIGKILL)
            select.select([process], [], [], PATIENCE_S)
        shutil.rmtree(cluster["directory"], ignore_errors=True)
        record.unlink()
    return 0


if __name__ == "__main__":
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    action = {"start": start, "run": run, "stop": stop, "serve": serve}[sys.argv[1]]
    sys.exit(action(Path(sys.argv[2]), *sys.argv[3:]))
