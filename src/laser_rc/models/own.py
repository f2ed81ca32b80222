"""A user's own equations, as a model like any other."""

import inspect
import math
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import create_model, model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.digest import digest
from laser_rc.equations.numbers import operand
from laser_rc.equations.system import Equations, trace
from laser_rc.equations.terms import Pace, Term, evaluator, in_order, leaves
from laser_rc.files.python import PythonName
from laser_rc.models.base import Layout
from laser_rc.models.simulated import ONE_BY_ONE, Simulated
from laser_rc.units import in_unit, si_unit
from laser_rc.validation import InputError, Number, described

_DIMENSIONS = ("sample", "node", "point", "channel", "lag", "time", "frequency", "trial")


class OwnModel(Simulated):
    """Each function gets a subclass, whose further fields are its parameters."""

    may_creep = True
    function: ClassVar[PythonName]
    spellings: ClassVar[Mapping[str, str]]
    """Each parameter as the function spells it. Studies have keys in lower case."""
    _rates: ClassVar[dict[Any, tuple[float, float]]]

    model: PythonName  # type: ignore[assignment]

    @classmethod
    def arguments(cls) -> tuple[str, ...]:
        return tuple(cls.spellings)

    @classmethod
    def trace(cls, arguments: Mapping[str, Any]) -> Equations:
        def spelled(laser: Equations, **given: Any) -> Any:
            return cls.equations(laser, **{cls.spellings[name]: given[name] for name in given})

        with cls.function.blamed():
            system, again = trace(spelled, arguments), trace(spelled, arguments)
            if system.operands() != again.operands():
                raise InputError(
                    "it gives other equations each time, but is called only once; "
                    "take random numbers from `laser.noise()`"
                )
        return system

    def __reduce__(self) -> tuple[Any, ...]:
        """Its class exists only where it was made."""
        return _rebuilt, (self.function, self.model_fields_set, dict(self))

    @model_validator(mode="after")
    def _suits_the_equations(self) -> Self:
        system = self.system
        if self.engine in ONE_BY_ONE and not system.events:
            raise ValueError(f"engine {self.engine} needs a model of events; use fast")
        if self.detector != "instant" and not system.has_output:
            mark = "mark events with `leaves=True`" if system.events else "call `laser.output`"
            raise ValueError(f"detector {self.detector} needs to know what leaves; {mark}")
        if self.efficiency < 1 and self.detector == "instant" and self.has_shot_noise:
            raise ValueError("efficiency before a bandwidth needs detector: photodiode")
        constants, evaluate = _constants(system)
        for term, value in zip(constants, evaluate(self.values()), strict=True):
            if not math.isfinite(value):
                names = " and ".join(f"{t.name} = {self.values()[t.name]:g}" for t in leaves(term))
                raise ValueError(f"{self.function} has no finite value for {names}")
        if min(self.delays, default=1) <= 0:
            raise ValueError(
                f"{self.function} has a delay of {min(self.delays):g} s; make it longer"
            )
        return self

    @property
    def has_shot_noise(self) -> bool:
        light = self.system.photons
        weights = [light.offset, *light.parts.values()]
        is_whole = all(isinstance(w, float) and w >= 0 and w.is_integer() for w in weights)
        is_count = is_whole and all(term.operation == "count" for term in light.parts)
        return super().has_shot_noise and (is_count or self.detector != "instant")

    def identity(self) -> Mapping[str, Any]:
        """The file's text and not its place."""
        return {**super().identity(), "model": digest(self.function.name + self.function.source)}

    def unused(self) -> Mapping[str, str]:
        needs = {"time_step": "another engine than exact"} if self.engine == "exact" else {}
        used = {term.name for term in leaves(*self.system.operands())}
        for name in self.spellings.keys() - used:
            if not isinstance(getattr(self, name), bool | str):
                needs[name] = f"a use in {self.function.name}"
        return {**super().unused(), **needs}

    def check_probes(self, means: Mapping[Any, float]) -> None:
        for number, event in enumerate(self.system.events):
            if means.get(("negative", number)) and not any(self._below_zero(means)):
                raise InputError(
                    f"{self.function.at_line(event.line)}: this rate gets negative; "
                    "clip it, or the drive, with np.maximum"
                )
        for count in self._below_zero(means):
            line = next(e.line for e in self.system.events if e.lowers(count))
            raise InputError(
                f"{self.function.at_line(line)}: {count.name} gets negative; "
                "each event that lowers it must have a rate of 0 when there is none"
            )

    def check_light(self, readings: Floats) -> None:
        if not math.isfinite(readings.sum()):
            raise InputError(
                f"{self.describe()}: what it returns or its state is no longer finite; check for a "
                "root, a logarithm or a division that has no value, or give a shorter time_step"
            )

    def _below_zero(self, means: Mapping[Any, float]) -> list[Term]:
        return [count for count in self.system.starts if means.get(("below zero", count.name))]

    def layout(self, extent: Extent) -> Layout:
        """Nothing is known of the equations' pace, so the first point of each kind is tried."""
        self.check_size(extent)
        if self.kernel_key not in self._rates:
            self._rates[self.kernel_key] = self._try(extent)
        steps, events = (rate * self.node_spacing for rate in self._rates[self.kernel_key])
        return self.estimate_layout(extent, max(self.fewest_steps, round(steps)), events)

    def _try(self, extent: Extent) -> tuple[float, float]:
        """Steps and events per second."""
        from laser_rc.models.engines.pilot import Pilot, fly  # imports numba

        pilot = Pilot.of(self, extent)
        for _ in fly([pilot]):
            pass
        rate = pilot.steps / self.node_spacing
        return rate, rate * pilot.means.get("events", 0)


@cache
def _constants(system: Equations) -> tuple[list[Term], Any]:
    terms = in_order(system.operands(), lambda term: term.pace == Pace.NEVER)
    constants = [term for term in terms if term.pace == Pace.NEVER]
    return constants, evaluator(constants)


def _rebuilt(function: PythonName, given: set[str], values: dict[str, Any]) -> OwnModel:
    return own_model(function).model_construct(given, **values)


def _field(name: str, default: Any) -> tuple[Any, Any]:
    meaning = name.replace("_", " ")
    if isinstance(default, str) and (unit := si_unit(default)):
        return Number, described(in_unit(default, unit), meaning, unit=unit)
    if isinstance(default, bool | str):
        return type(default), described(default, meaning)
    if default is inspect.Parameter.empty or not isinstance(operand(default), float):
        raise InputError(f'give {name} a default, such as {name}=0.5 or {name}="2 / ns"')
    return Number, described(float(default), meaning)


@cache
def own_model(function: PythonName) -> type[OwnModel]:
    equations = function.load()
    fields: dict[str, Any] = {}
    with function.blamed():
        arguments = list(inspect.signature(equations).parameters.values())
        if not arguments or arguments.pop(0).default is not inspect.Parameter.empty:
            raise InputError("its first argument must be `laser`, with no default")
        spellings = {argument.name.lower(): argument.name for argument in arguments}
        for argument in arguments:
            name = argument.name.lower()
            if name in fields:
                raise InputError(f"two parameters are called {name!r} but for capitals; rename one")
            is_taken = name in (*OwnModel.model_fields, *_DIMENSIONS) or hasattr(OwnModel, name)
            if is_taken or name.startswith(("_", "model_")):
                hint = f", or use `laser.{name}`" if name in ("delay", "node_spacing") else ""
                raise InputError(f"the name {argument.name!r} is taken; choose another{hint}")
            fields[name] = _field(argument.name, argument.default)
    model = create_model(function.name, __base__=OwnModel, **fields)
    model.function, model.spellings, model._rates = function, spellings, {}
    model.equations = staticmethod(equations)
    return model
