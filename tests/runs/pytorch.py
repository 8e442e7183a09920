"""Writes traces as PyTorch's profiler does. Times are nanoseconds, and become microseconds."""
import json

EPOCH = 1_712_000_000_000_000_000


def microseconds(nanoseconds):
    return f"{'-' * (nanoseconds < 0)}{abs(nanoseconds) // 1000}.{abs(nanoseconds) % 1000:03}"


def event(category, name, start, end, pid=50, tid=50, clock=EPOCH, **arguments):
    members = json.dumps({"ph": "X", "cat": category, "name": name, "pid": pid, "tid": tid,
                          "args": arguments})
    return (f'{members[:-1]}, "ts": {microseconds(clock + start)}, '
            f'"dur": {microseconds(end - start)}}}')


def operator(name, start, end, **more):
    return event("cpu_op", name, start, end, **more)


def annotation(name, start, end, **more):
    return event("user_annotation", name, start, end, **more)


def runtime_call(name, start, end, **more):
    return event("cuda_runtime", name, start, end, **more)


def kernel(name, start, end, device=0, stream=7, category="kernel", **more):
    return event(category, name, start, end, device, stream, device=device, stream=stream, **more)


def rank_file(events, rank=None, **last_members):
    first = {"schemaVersion": 1} | ({} if rank is None else {"distributedInfo": {"rank": rank}})
    last = "".join(f', "{name}": {json.dumps(value)}' for name, value in last_members.items())
    return json.dumps(first)[:-1] + ', "traceEvents": [\n' + ",\n".join(events) + f"\n]{last}}}\n"
