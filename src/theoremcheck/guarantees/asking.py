"""Many calls to a subject, each with an answer that must make sense. No draw is ever dropped."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding
from theoremcheck.subjects.caller import Call, Reply
from theoremcheck.subjects.subject import Subject
from theoremcheck.subjects.values import shown

# By the name of each argument: its value in each call, or one value for all.
Inputs = Mapping[str, Any]

_AHEAD, _MOST_NUMBERS = 3, 2000


class Unanswered(Exception):
    def __init__(self, name: str, message: str, where: str = "", example: str = "") -> None:
        self.message = message
        summary = f"{name} {message} {where}".strip()
        self.finding = Finding(
            verdict=Verdict.ERROR, summary=summary, symptom=message, example=example
        )


@dataclass(frozen=True)
class Answers:
    """What one call returns: its name, its shape, and a complaint of any that makes no sense."""

    name: str
    shape: tuple[int, ...]
    is_sound: Callable[[Array], Any]
    must_be: str
    member: str = ""


P_VALUE = Answers("p", (), lambda p: (p >= 0) & (p <= 1), "one p-value, from 0 to 1", "pvalue")
INTERVAL = Answers(
    "interval",
    (2,),
    lambda ends: ends[:, 0] <= ends[:, 1],
    "(low, high), with low ≤ high",
    "confidence_interval",
)


@dataclass(frozen=True)
class Asker:
    """A `batched` subject takes many data sets along the first axis."""

    subject: Subject
    answers: Answers
    batched: bool = False

    @property
    def at_a_time(self) -> int:
        return 2048 if self.batched else 256

    def call_for(self, inputs: Inputs, seed: int) -> Call:
        count, member = _count_of(inputs), self.answers.member
        if self.batched:
            return Call(list(inputs.values()), seed=seed, member=member)
        each = [value if np.ndim(value) else [value] * count for value in inputs.values()]
        columns = [v.tolist() if isinstance(v, np.ndarray) and v.ndim == 1 else v for v in each]
        return Call(columns, seed=seed, count=count, member=member)

    def ask(self, inputs: Inputs, seed: int = 0) -> Array:
        return self._read(inputs, self.subject.caller.call(self.call_for(inputs, seed)))

    def stream(
        self, draw: Callable[[Rng, int], Inputs], rng: Rng, count: int
    ) -> Iterator[tuple[Inputs, Array]]:
        """Drawn inputs with their answers. We draw the next while the subject answers the last."""
        sizes = np.diff([*range(0, count, self.at_a_time), count]).tolist()
        return self._answered((draw(rng, size), int(rng.integers(2**32))) for size in sizes)

    def _answered(self, blocks: Iterable[tuple[Inputs, int]]) -> Iterator[tuple[Inputs, Array]]:
        waiting: deque[Any] = deque()
        for inputs, seed in blocks:
            waiting.append((inputs, *self.subject.caller.start([self.call_for(inputs, seed)])))
            if len(waiting) > _AHEAD:
                inputs, pending = waiting.popleft()
                yield inputs, self._read(inputs, pending())
        for inputs, pending in waiting:
            yield inputs, self._read(inputs, pending())

    def example(self, inputs: Inputs, place: int, note: str = "", right: str = "") -> str:
        """A script that makes one of the calls, unless its data are too long to read."""
        pick = slice(place, place + 1) if self.batched else place
        values = {name: each[pick] if np.ndim(each) else each for name, each in inputs.items()}
        if max(map(np.size, values.values())) > _MOST_NUMBERS:
            return ""
        return self.subject.spelling.script(values, [note] if note else [], right)

    def _read(self, inputs: Inputs, reply: Reply) -> Array:
        count, answers = _count_of(inputs), self.answers
        if reply.trouble:
            known = reply.trouble == "raised" and not self.batched
            if not known and count > 1 and reply.trouble == "raised":
                for half in (slice(count // 2), slice(count // 2, None)):
                    self.ask({k: v[half] if np.ndim(v) else v for k, v in inputs.items()})
            raise self._no_answer(inputs, reply.value if known else 0, reply.message)
        values = _numbers(reply.value)
        if self.batched and answers.shape and values.shape == (*answers.shape, count):
            values = values.T
        if values.size == count * np.prod(answers.shape) and len(np.atleast_1d(values)) == count:
            values = values.reshape(count, *answers.shape)
            if (sound := answers.is_sound(values)).all():
                return values
            place = int(sound.argmin())
            raise self._no_answer(inputs, place, _nonsense(values[place], answers))
        if self.batched:
            message = f"returned {shown(reply.value)} for a batch of {count} data sets, one a row"
            raise self._no_answer(inputs, 0, message)
        place = next(
            (
                i
                for i, v in enumerate(reply.value)
                if _numbers(v).squeeze().shape != answers.shape or np.isnan(_numbers(v)).all()
            ),
            0,
        )
        message = f"returned {shown(reply.value[place])}, in place of {answers.must_be}"
        raise self._no_answer(inputs, place, message)

    def _no_answer(self, inputs: Inputs, place: int, message: str) -> Unanswered:
        example = self.example(inputs, place, f"it {message}")
        return Unanswered(self.subject.name, message, f"({self._where(inputs, place)})", example)

    def _where(self, inputs: Inputs, place: int) -> str:
        return ", ".join(
            f"{name} of {value.shape[1]} values"
            if np.ndim(value) > 1
            else f"{name} = {value[place] if np.ndim(value) else value}"
            for name, value in inputs.items()
        )


def _nonsense(value: Array, answers: Answers) -> str:
    what = "NaN" if np.isnan(value).any() else "an impossible value"
    return f"returned {what}, in place of {answers.must_be}"


def _count_of(inputs: Inputs) -> int:
    return len(next(iter(inputs.values())))


def _numbers(value: Any) -> Array:
    """What holds none is a lone NaN."""
    try:
        array = np.asarray(value)
    except ValueError:
        return np.array(np.nan)
    return array.astype(float) if array.dtype.kind in "iuf" else np.array(np.nan)
