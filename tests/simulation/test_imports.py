"""A model that borrowed the bot's code would share its mistakes, and so could not find them."""

import ast
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MODEL, PLAN = "tests.simulation.model", "tests.simulation.plan"
# What a host needs in order to run the bot: its entry points, and the services that it calls.
HOSTING = (
    "handlers.bot.build_bot",
    "handlers.webhook",
    "handlers.purposes.wake",
    "handlers.live.requests.handle_message",
    "handlers.stored.retry.TryLater",
    "infra",
    "telegram.error",
    "tests.world.function_url_event",
)
# Beside the standard library and itself. A list of what is allowed also shuts out indirect imports.
ALLOWED = {
    "model": (),
    "checks": (MODEL, PLAN),
    "actors": (MODEL, PLAN),
    "faulty_world": (MODEL, "tests.simulation.clock", *HOSTING),
    "plan.py": (),
    "clock.py": (),
    "simulation.py": ("tests.simulation", "tests.judges", "playground.telegram"),
    "soak.py": ("tests.simulation.simulation",),
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


def files_by_place():
    for path in sorted(HERE.rglob("*.py")):
        place = path.relative_to(HERE).parts[0]
        if place != "inside_bot" and not place.startswith("test_"):
            yield pytest.param(place, path, id=path.relative_to(HERE).as_posix())


@pytest.mark.parametrize(("place", "path"), list(files_by_place()))
def test_only_inside_bot_looks_inside_the_bot(place, path):
    allowed = (*sys.stdlib_module_names, f"tests.simulation.{place}", *ALLOWED[place])
    prefixes = tuple(f"{name}." for name in allowed)
    assert [name for name in imports_of(path) if not f"{name}.".startswith(prefixes)] == []
