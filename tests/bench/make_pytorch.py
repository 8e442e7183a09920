"""Made-up traces of PyTorch's profiler, with events as long and as disordered as real ones."""
import json
from collections.abc import Iterator
from pathlib import Path

from make_profiles import files_of
from make_traces import read_text

START_NS = 1_712_000_000_000_000_001
LAYER_NS, LAYERS, DISTINCT_KERNELS = 100_003, 200, 150
STEP_NS = (2 * LAYERS + 1) * LAYER_NS
MAIN, AUTOGRAD, COMPUTE, COMMUNICATE = (4000, 4000), (4000, 4077), (0, 7), (0, 20)

KERNEL = ("void at::native::vectorized_elementwise_kernel<%d, at::native::BinaryFunctor<float, "
          "float, float, at::native::MulFunctor<float> >, at::detail::Array<char*, 3> >(int, "
          "at::native::BinaryFunctor<float, float, float>, at::detail::Array<char*, 3>)")
OPERATOR_ARGUMENTS = json.dumps({
    "External id": 41506, "Ev Idx": 27169, "Sequence number": 1096588, "Fwd thread id": 1,
    "Input Dims": [[2048, 512], [512, 512], []], "Input type": ["float", "float", "Scalar"]})
CALL_ARGUMENTS = json.dumps({"External id": 41506, "cbid": 211, "correlation": 6935929})

LOAD = "import json, sys\nfor path in sys.argv[1:]: json.load(open(path))"


def is_trace(path: Path) -> bool:
    """Of plain files, which json.load takes as they are."""
    files = files_of(path)
    return all(file.suffix == ".json" and b'"distributedInfo"' in read_text(file, 1 << 14)
               for file in files) and bool(files)


def event(category: str, name: str, row: tuple[int, int], start: int, length: int,
          arguments: str) -> str:
    return (f'{{"ph": "X", "cat": "{category}", "name": "{name}", "pid": {row[0]}, '
            f'"tid": {row[1]}, "ts": {start // 1000}.{start % 1000:03}, '
            f'"dur": {length // 1000}.{length % 1000:03}, "args": {arguments}}}')


def kernel_arguments(row: tuple[int, int]) -> str:
    return json.dumps({
        "External id": 41506, "queued": 0, "device": row[0], "context": 1, "stream": row[1],
        "correlation": 6935929, "registers per thread": 27, "shared memory": 0,
        "blocks per SM": 22.222221, "warps per SM": 177.77777, "grid": [2400, 1, 1],
        "block": [256, 1, 1], "est. achieved occupancy %": 100})


def layers(step: int) -> Iterator[tuple[int, tuple[int, int], int]]:
    """The number, thread and start of each, forwards and then backwards."""
    for layer in range(2 * LAYERS):
        yield (layer, MAIN if layer < LAYERS else AUTOGRAD,
               START_NS + step * STEP_NS + layer * LAYER_NS)


def operators(step: int) -> Iterator[str]:
    yield event("user_annotation", f"ProfilerStep#{step}", MAIN, START_NS + step * STEP_NS, STEP_NS,
                "{}")
    for _, row, start in layers(step):
        yield event("cpu_op", "aten::linear", row, start, 60_000, OPERATOR_ARGUMENTS)
        yield event("cpu_op", "aten::addmm", row, start + 5_000, 40_000, OPERATOR_ARGUMENTS)


def device_work(step: int) -> Iterator[str]:
    computing, communicating = kernel_arguments(COMPUTE), kernel_arguments(COMMUNICATE)
    for layer, row, start in layers(step):
        yield event("kernel", KERNEL % (layer % DISTINCT_KERNELS), COMPUTE, start + 30_000, 70_001,
                    computing)
        yield event("cuda_runtime", "cudaLaunchKernel", row, start + 20_000, 8_000, CALL_ARGUMENTS)
        if row == AUTOGRAD and layer % 20 == 0:
            yield event("kernel", "ncclDevKernel_AllReduce_Sum_f32_RING_LL", COMMUNICATE,
                        start + 50_000, 500_000, communicating)


def made_up(ranks: int, size: int, target: Path) -> None:
    step_size = sum(map(len, [*operators(0), *device_work(0)]))
    steps = range(max(1, round(size / ranks / step_size)))
    events = ",\n".join(text for part in (operators, device_work) for step in steps
                        for text in part(step))

    target.mkdir()
    for rank in range(ranks):
        with (target / f"rank-{rank}.json").open("w") as file:
            file.writelines([f'{{"distributedInfo": {{"rank": {rank}}}, "traceEvents": [\n', events,
                             "\n]}\n"])
