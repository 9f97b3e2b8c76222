"""`sixtakes doctor --live`: one of every kind of call, and the ways back into the bot."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import replace

from cli.checks.reach import how_to_be_operator
from cli.finding import Finding, fault
from cli.target import Access, Target, opened
from cli.trial import calls, ways_back
from cli.trial.recorder import Recorder
from cli.trial.step import Failed, NotTried, Step, Trial
from handlers.stored.retry import identify
from infra.faults import CallFailed
from infra.settings import operator

MOST_TRIES = 3
LONGEST_WAIT = 60


def try_live(stage: str | None) -> Iterator[Finding]:
    with opened(stage, Access.CHANGE) as target, asyncio.Runner() as runner:
        logging.disable(logging.ERROR)  # Each line says what the log would.
        findings = _findings(target)

        async def next_one() -> Finding | None:
            return await anext(findings, None)

        try:
            while finding := runner.run(next_one()):
                yield finding
        finally:
            logging.disable(logging.NOTSET)


async def _findings(target: Target) -> AsyncIterator[Finding]:
    bot = target.bot(sends=True, request=(recorder := Recorder()))
    settings = replace(bot.settings, operator=operator() or bot.settings.operator)
    await identify(bot)
    if not settings.operator:
        how = how_to_be_operator(bot.telegram.username, target.stack)
        yield fault("--live writes to the operator, and there is none.", f"First {how}")
        return
    trial = Trial(replace(bot, settings=settings), recorder, is_in_use=target.is_in_use)
    try:
        for step in (*calls.STEPS, *ways_back.STEPS):
            yield await _tried(trial, step)
    finally:
        await _clean_up(trial)


async def _tried(trial: Trial, step: Step, tries: int = 1) -> Finding:
    trial.recorder.calls.clear()
    try:
        with suppress(CallFailed):  # The recorder has Telegram's own words.
            await step.run(trial)
        trial.check_calls(step)
    except NotTried as why:
        return Finding(f"Not tried: {step.name}. {why}", for_the_report=f"none  {step.name}")
    except Failed as failure:
        if 0 < failure.retry_after <= LONGEST_WAIT and tries < MOST_TRIES:
            await asyncio.sleep(failure.retry_after)
            return await _tried(trial, step, tries + 1)
        anonymous = re.sub(r"\S*(?:://|[0-9]{5}|@)\S*", "…", failure.reason)
        fix = step.fix.format(bot=trial.bot.telegram.username)
        return Finding(
            f"{step.name}: {failure.reason}", True, fix, f"FAULT {step.name}: {anonymous}"
        )
    return Finding(f"{step.name}.", for_the_report=f"ok    {step.name}")


async def _clean_up(trial: Trial) -> None:
    """One by one if need be, since the sweep may be what is broken."""
    telegram, chat, sent = trial.bot.telegram, trial.to.chat, trial.recorder.sent
    try:
        if sent:
            await telegram.sweep(chat, sent)
    except CallFailed:
        for message in sent:
            with suppress(CallFailed):
                await telegram.delete(chat, message)
    await ways_back.end_checkup(trial)
