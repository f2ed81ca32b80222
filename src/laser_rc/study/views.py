"""What a study says about its maps: figures to draw and claims to check."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from laser_rc.study.axes import Scalar
from laser_rc.study.looks import Amount, ColourMap, Label, Limits, Part, Scale, Styles
from laser_rc.validation import ANY_CASE, Number, Settings, Whole, described

_LEAST_PANEL_MM = 30


class Interval(Settings):
    """Values from `min` to `max`, both included."""

    min: Amount = -1e308
    max: Amount = 1e308


Where = dict[str, Interval | tuple[Scalar, ...] | Scalar]


class Selection(Settings):
    """Part of one quantity of a sweep's map."""

    sweep: str = Field(description="the name of a sweep", coerce_numbers_to_str=True)
    quantity: str | None = Field(default=None, description="the sweep's measure by default")
    where: Where = Field(default={}, description="for each axis a value, a list, or {min, max}")
    relative_to: dict[str, Scalar] = Field(
        default={}, description="divide by the values at this place"
    )


class Mark(Settings):
    """A quoted value: a point, or a line if only one coordinate is given."""

    x: Amount | None = None
    y: Amount | None = None
    label: str = "paper"


class Panel(Selection):
    """A curve for one free axis; a heatmap, or curves, for two."""

    title: str = Field(default="", description="above the panel")
    x: str | None = Field(default=None, description="the axis that runs across")
    curves: bool = Field(default=False, description="draw two axes as a family of curves")
    beside: tuple[str, ...] = Field(default=(), description="other quantities to draw with it")
    marks: tuple[Mark, ...] = Field(default=(), description="quoted values, each {x, y, label}")
    xlim: Limits | None = Field(default=None, description="[low, high]; null leaves an end free")
    ylim: Limits | None = Field(default=None, description="the same upwards")
    clim: Limits | None = Field(default=None, description="the same for a heatmap's colours")
    xlabel: Label | None = Field(default=None, description="text, with mathematics between $ signs")
    ylabel: Label | None = Field(default=None, description="the same upwards")
    clabel: Label | None = Field(default=None, description="the same for the colour bar")
    xscale: Scale | None = Field(default=None, description="chosen to fit the data by default")
    yscale: Scale | None = Field(default=None, description="the same upwards")
    cscale: Scale | None = Field(default=None, description="the same for a heatmap's colours")
    cmap: ColourMap | None = Field(default=None, description="a colour map of matplotlib")

    @model_validator(mode="after")
    def _limits_fit_scales(self) -> Self:
        for side in "xyc":
            ends = [end for end in getattr(self, f"{side}lim") or () if isinstance(end, float)]
            if getattr(self, f"{side}scale") == "log" and min(ends, default=1) <= 0:
                raise ValueError(f"{side}lim: a log scale needs limits above 0")
        return self


class Figure(Settings):
    title: str = Field(default="", description="the caption in the report")
    columns: Whole = Field(default=2, description="panels in a row", ge=1, le=6)
    panels: tuple[Panel, ...] = Field(description="up to 36", min_length=1, max_length=36)
    width: Number | None = described(None, "of the whole figure", unit="mm", gt=0, le=1000)
    height: Number | None = described(None, "of the whole figure", unit="mm", gt=0, le=1000)
    style: Styles = Field(default=(), description="matplotlib styles, on top of the study's")
    hide: tuple[Part, ...] = Field(
        default=(), description="any of `baselines`, `best`, `legend`, `letters` and `selection`"
    )

    @model_validator(mode="after")
    def _holds_its_panels(self) -> Self:
        columns = min(self.columns, len(self.panels))
        for key, count in ("width", columns), ("height", -(-len(self.panels) // columns)):
            least = count * _LEAST_PANEL_MM
            if (given := getattr(self, key)) is not None and given < least:
                raise ValueError(f"{key}: {given:g} mm is too little; give at least {least} mm")
        return self


class Tolerances(Settings):
    """How near is near enough, for each kind of claim."""

    value: Number = Field(
        default=0.25, gt=0, description="relative difference from the quoted value"
    )
    trend: Number = Field(default=0.1, ge=0, description="least relative change from end to end")
    plateau: Number = Field(default=0.2, gt=0, description="most range, relative to the mean")
    minimum: Number = Field(default=0.1, gt=0, description="distance, as a share of the axis")
    ordering: Number = Field(
        default=0.01, ge=0, description="least relative excess, or turn in a trend"
    )


_NEEDS = {
    "value": ("paper",),
    "below": ("paper",),
    "above": ("paper",),
    "falls": ("along",),
    "rises": ("along",),
    "plateau": ("along",),
    "minimum": ("along", "paper"),
    "ordering": ("lower_than",),
}


class Claim(Selection):
    """A statement about a selection, checked against the maps."""

    figure: str | int = Field(description="where the claim is made; it stands by that figure")
    text: str = Field(description="the claim in words")
    kind: Annotated[
        Literal["value", "below", "above", "falls", "rises", "plateau", "minimum", "ordering"],
        ANY_CASE,
    ]
    paper: Number | None = Field(default=None, description="the quoted value, bound or place")
    along: str | None = Field(default=None, description="the axis of a trend, plateau or minimum")
    lower_than: Selection | None = Field(default=None, description="the other side of an ordering")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for key in _NEEDS[self.kind]:
            if getattr(self, key) is None:
                raise ValueError(f"a claim of kind {self.kind} needs the key {key!r}")
        for key in {"paper", "along", "lower_than"}.difference(_NEEDS[self.kind]):
            if getattr(self, key) is not None:
                raise ValueError(f"{key!r} has no effect on a claim of kind {self.kind}; remove it")
        return self
