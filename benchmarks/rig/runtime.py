"""Lambda's part inside a function's process: import the handler, and call it for each event.

Run as `python runtime.py FOLDER MODULE`, with a line of JSON in and out for each call. It imports
next to nothing, because its own start counts in every cold start.
"""

import io
import json
import sys
import time


def peak_memory() -> int:
    # getrusage would report the parent's peak, which survives an exec.
    with open("/proc/self/status") as status:  # noqa: PTH123
        return next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM"))


def serve(folder: str, module: str) -> None:
    sys.path.insert(0, folder)
    answers, log = sys.stdout, io.StringIO()
    sys.stdout = log

    # The benchmark's clock skips the time that people spend thinking. The bot reads both of these.
    skipped = cpu_before = 0.0
    real = time.monotonic
    time.time = time.monotonic = lambda: real() + skipped

    for line in sys.stdin:
        now, event = json.loads(line)
        skipped = now - real()
        response = __import__(module, fromlist=["handler"]).handler(event, None)
        ended, cpu = real(), time.process_time() - cpu_before
        outcome = [response, ended, cpu, peak_memory(), log.getvalue()]
        print(json.dumps(outcome), file=answers, flush=True)
        log.seek(0)
        log.truncate()
        cpu_before = time.process_time()


if __name__ == "__main__":
    serve(*sys.argv[1:])
