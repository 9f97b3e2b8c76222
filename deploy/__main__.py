"""The steps that plugin.js runs. Each answers in JSON, and talks to people on standard error."""

import json
import sys
from pathlib import Path

from cli.environment import plain_errors


def run(arguments: list[str]) -> object:
    match arguments:
        case ["settings"]:
            from deploy.settings import stack_settings

            return stack_settings()
        case ["build", "arm64" | "x86_64" as architecture, target]:
            from deploy.bundle import build

            return str(build(Path(target), architecture))

    from cli.stack import Stack
    from deploy import steps

    match arguments:
        case ["prepare", stack, *flags]:
            return steps.prepare(Stack(stack), force="--force" in flags)
        case ["register", stack, *flags]:
            return steps.register(Stack(stack), closed="--closed" in flags)
        case ["unregister", stack]:
            return steps.unregister(Stack(stack))
        case ["clean-up", stack]:
            return steps.clean_up(Stack(stack))
    raise SystemExit("Usage: python -m deploy build arm64|x86_64 FILE. The rest is for plugin.js.")


if __name__ == "__main__":
    with plain_errors():
        print(json.dumps(run(sys.argv[1:])))
