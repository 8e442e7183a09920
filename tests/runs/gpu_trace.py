"""Writes Paraver traces of GPU runs, as Extrae and nsys2prv do."""
import paraver as prv

CALL, COPY, BYTES, KERNEL, NCCL = 63000000, 63000001, 63000004, 63000006, 63000007
HIP = 500000
HOST_STATES = {"cudaLaunch": 32, "cudaMemcpy": 17, "cudaDeviceSynchronize": 5, "cudaMalloc": 30}
TRANSFER = 17
CPU = "THREAD"


def stream(device, number=1):
    return f"CUDA-D{device}.S{number}-node"


class GpuTrace(prv.Trace):
    """Each rank is a list of its threads' names. All ranks are on one node."""

    def __init__(self, *ranks, end=1000, has_states=True, offset=0):
        super().__init__([len(names) for names in ranks], end=end)
        self.names = [name for names in ranks for name in names]
        self.has_states, self.offset = has_states, offset
        runtime = "HIP" if offset else "CUDA"
        self.type_names = {CALL + offset: f"{runtime} library call",
                           COPY + offset: f"{runtime} memory transfer",
                           KERNEL + offset: f"{runtime} kernel execution", NCCL: "NCCL kernel"}

    def named(self, rank, thread, start, end, kind, name, state=None, pairs=()):
        labels = self.labels.setdefault(kind, {})
        value = next((value for value in labels if labels[value] == name), len(labels) + 1)
        labels[value] = name
        self.span(rank, start, end, kind, value, *pairs, thread=thread)
        if state is not None and self.has_states:
            self.state(rank, start, end, state, thread)

    def kernel(self, rank, thread, start, end, name="solve"):
        self.named(rank, thread, start, end, KERNEL + self.offset, name, prv.RUNNING)

    def copy(self, rank, thread, start, end, name="cudaMemcpy", size=0):
        pairs = [(BYTES + self.offset, size)] if size else []
        self.named(rank, thread, start, end, COPY + self.offset, name, TRANSFER, pairs)

    def arrow(self, rank, sender, sent, receiver, received, size):
        self.records.append(
            prv.Message(rank, sender, sent, sent, rank, receiver, received, received, size))

    def host(self, rank, *calls, thread=0):
        """A CPU thread that makes the calls, each (name, start, end), and runs in between."""
        time = 0
        for name, start, end in (*calls, (None, self.end, self.end)):
            if time < start and self.has_states:
                self.state(rank, time, start, thread=thread)
            if name in HOST_STATES:
                self.named(rank, thread, start, end, CALL + self.offset, name, HOST_STATES[name])
            elif name is not None:
                self.call(rank, name, start, end, thread=thread)
                if self.has_states:
                    self.state(rank, start, end, prv.IN_MPI, thread)
            time = end

    def pcf(self):
        text = super().pcf()
        for kind, name in self.type_names.items():
            text = text.replace(f" Type {kind}\n", f" {name}\n")
        return text

    def save(self, directory, name="trace"):
        (directory / f"{name}.row").write_text(
            f"LEVEL THREAD SIZE {len(self.names)}\n" + "".join(f"{n}\n" for n in self.names))
        return super().save(directory, name)


def two_ranks(scale=1, **options):
    """In 1000 ns, device 1 computes for 600. Device 2 computes for 200, and copies for 600 more."""
    trace = GpuTrace([CPU, stream(1)], [CPU, stream(2), stream(2, 2)], end=1000 * scale, **options)

    def scaled(*calls):
        return [(name, start * scale, end * scale) for name, start, end in calls]

    trace.host(0, *scaled(("cudaLaunch", 50, 100), ("cudaDeviceSynchronize", 250, 700),
                          ("Allreduce", 700, 1000)))
    trace.host(1, *scaled(("cudaLaunch", 50, 100), ("cudaMemcpy", 150, 900),
                          ("Allreduce", 900, 1000)))
    trace.kernel(0, 1, 100 * scale, 700 * scale)
    trace.kernel(1, 1, 100 * scale, 300 * scale, "pack")
    trace.copy(1, 2, 200 * scale, 900 * scale, "Memcpy DtoH", 7000)
    return trace


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def factors(result):
    return {row["metric"]: row["value"] for row in result["efficiency"] if row["model"] == "bsc"}
