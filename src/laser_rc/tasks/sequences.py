"""Tasks that tell the label of a whole sequence."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from laser_rc.arrays import Floats
from laser_rc.files import Column, ColumnInFile, read_columns
from laser_rc.tasks.base import LONGEST, MOST_CLASSES, Episodes, Source, SourcedTask, TaskData
from laser_rc.tasks.file import Columns, each_of, input_columns_field
from laser_rc.tasks.generators import random_stream
from laser_rc.tasks.given import FromPython, Given, Holds, as_table
from laser_rc.validation import ANY_CASE, InputError, Number, Whole, described, located

_USUAL_TEST_SHARE = 0.3
_FEWEST_TO_TRAIN, _MOST_SEQUENCES = 4, 100_000


def _as_sequences(given: Any) -> list[Floats]:
    if isinstance(given, str | Mapping) or not np.iterable(given):
        raise InputError(f"give a list of arrays, not {given!r:.40}")
    tables = []
    for index, sequence in enumerate(given):
        with located(f"the sequence at index {index}"):
            tables.append(as_table(sequence))
    if not tables:
        raise InputError("the list is empty")
    return tables


def _as_labels(given: Any) -> Any:
    try:
        labels = np.array([np.asarray(label).item() for label in given])
    except (TypeError, ValueError):
        raise InputError(
            "give one number or name for each sequence; of a one-hot row, give its argmax"
        ) from None
    if labels.dtype.kind not in "biufU" or (labels.dtype.kind == "f" and np.isnan(labels).any()):
        raise InputError("a label is missing, or is neither a number nor a name")
    is_whole = labels.dtype.kind == "f" and (np.abs(labels) < 2**53).all() and not any(labels % 1)
    return labels.astype(int if is_whole else str if labels.dtype == bool else labels.dtype)


def _source(sequences: Sequence[Floats], labels: Any, tested: int, readings: list[str]) -> Source:
    """The last `tested` sequences are for the test. With 0, the task splits them."""
    if len(channels := {sequence.shape[1] for sequence in sequences}) > 1:
        raise InputError(
            f"the sequences have {min(channels)} to {max(channels)} channels; "
            "give each the shape (samples, channels), with the same channels"
        )
    if len(sequences) > _MOST_SEQUENCES:
        raise InputError(f"{len(sequences):,} sequences is past the limit of {_MOST_SEQUENCES:,}")
    return {
        "values": np.concatenate(sequences),
        "lengths": np.array([len(sequence) for sequence in sequences]),
        "labels": labels,
        "tested": np.array(tested),
        "readings": np.array(readings, str),
    }


class Labelled(SourcedTask):
    """Its data has a copy of it in which `train` and `test` count the samples of each part."""

    default_measure = "accuracy"

    warmup: Whole = described(5, "samples without input before each sequence", ge=0, le=10_000)
    train: SkipJsonSchema[Whole] = Field(0, exclude=True)
    test: SkipJsonSchema[Whole] = Field(0, exclude=True)
    test_share: Number | None = described(
        None, "share of each class that is tested: 0.3 unless test sequences are given", gt=0, lt=1
    )
    split_seed: Whole | None = described(None, "seed of the split: 0 by default", ge=0, lt=2**63)
    pooling: Annotated[Literal["mean", "last"], ANY_CASE] = described(
        "mean", "pooling: the readout sees the mean response to a sequence, or the last"
    )
    normalise: bool = described(True, "centre and scale to ±0.5 by the training sequences")

    @model_validator(mode="after")
    def _is_split_by_sequence(self) -> Self:
        for name in {"train", "test"} & self.model_fields_set:
            raise ValueError(f"`{name}` counts samples; split sequences with `test_share`")
        return self

    def data_from(self, source: Source) -> TaskData:
        classes, numbers = np.unique(source["labels"], return_inverse=True)
        if len(classes) > MOST_CLASSES:
            raise InputError(f"{len(classes):,} classes is past the limit of {MOST_CLASSES}")
        is_tested = self._split(numbers, int(source["tested"]))
        # In a real device, drift would give away the labels of sequences that are sorted by them.
        parts = (np.flatnonzero(is_tested == is_test) for is_test in (False, True))
        order = np.concatenate([random_stream(0, 1).permutation(part) for part in parts])
        train = int((~is_tested).sum())
        spans = source["lengths"][order] + self.warmup
        edges = (0, *np.cumsum(spans).tolist())
        if edges[-1] > LONGEST:
            raise InputError(f"with their warm-ups, the sequences pass {LONGEST:,} samples")

        values = source["values"]
        if self.normalise:
            values = _scaled(values, np.repeat(~is_tested, source["lengths"]))
        sequences = np.split(values, np.cumsum(source["lengths"])[:-1])
        channels = values.shape[1]
        rest = np.zeros((self.warmup, channels))
        u = np.concatenate([part for index in order for part in (rest, sequences[index])])
        counted = {"train": edges[train] - self.warmup, "test": edges[-1] - edges[train]}
        summary = (
            f"{train:,} sequences to train and {len(order) - train:,} to test, of "
            f"{source['lengths'].min():,} to {source['lengths'].max():,} samples, "
            f"with {channels} channel{'s' * (channels > 1)} and {len(classes)} classes"
        )
        return TaskData(
            self.model_copy(update=counted),
            (u, np.repeat(numbers[order], spans)),
            [*source["readings"].tolist(), f"{self.place}: {summary}"],
            Episodes(edges, train, tuple(classes.tolist())),
        )

    @property
    def place(self) -> str:
        """Where the sequences come from, for messages."""
        raise NotImplementedError

    def _split(self, numbers: Any, tested: int) -> Any:
        """Whether each sequence is for the test."""
        is_tested = np.arange(len(numbers)) >= len(numbers) - tested
        if tested and (self.test_share or self.split_seed is not None):
            raise InputError("the test sequences are given, so remove test_share and split_seed")
        if not tested:
            shuffled = random_stream(self.split_seed or 0).permutation(len(numbers))
            for number in range(numbers.max() + 1):
                own = shuffled[numbers[shuffled] == number]
                count = round(len(own) * (self.test_share or _USUAL_TEST_SHARE))
                is_tested[own[: min(count, len(own) - 1)]] = True
        trained = numbers[~is_tested]
        if len(trained) < _FEWEST_TO_TRAIN or len(set(trained)) < 2 or not is_tested.any():
            raise InputError(
                f"{self.place}: there are {len(trained)} sequences to train, of "
                f"{len(set(trained))} classes, and {is_tested.sum()} to test; it takes "
                f"{_FEWEST_TO_TRAIN} of two classes, and one to test"
            )
        return is_tested


def _scaled(values: Floats, is_trained: Any) -> Floats:
    trained = values[is_trained]
    if (is_constant := np.ptp(trained, axis=0) == 0).any():
        raise InputError(
            f"channel {is_constant.argmax() + 1} is constant over the training sequences; "
            "leave it out"
        )
    centred = values - trained.mean(axis=0)
    return centred * (0.5 / np.abs(centred[is_trained]).max(axis=0))


_Sequences = Annotated[Given | None, Holds(_as_sequences)]
_Labels = Annotated[Given | None, Holds(_as_labels)]


class OwnSequences(Labelled, FromPython):
    """Tell the label of each of your sequences."""

    array_options = ("sequences", "labels", "test_sequences", "test_labels")
    needed = ("sequences", "labels")

    kind: Literal["sequences"] = "sequences"
    sequences: _Sequences = described(None, "the sequences: arrays (sample,) or (sample, channel)")
    labels: _Labels = described(None, "their labels: a number or a name for each")
    test_sequences: _Sequences = described(None, "sequences for the test, if the split is fixed")
    test_labels: _Labels = described(None, "their labels")

    @property
    def place(self) -> str:
        return self.function or "arrays"

    def packed(self, arrays: Mapping[str, Any]) -> Source:
        sequences, labels, test_sequences, test_labels = (
            list(arrays.get(key, ())) for key in self.array_options
        )
        for part, some, theirs in ("", sequences, labels), ("test_", test_sequences, test_labels):
            if len(some) != len(theirs):
                raise InputError(
                    f"there are {len(some):,} {part}sequences but {len(theirs):,} {part}labels; "
                    "give one label for each sequence"
                )
        all_labels = _as_labels(labels + test_labels)
        return _source(sequences + test_sequences, all_labels, len(test_labels), [])


class SequenceFile(ColumnInFile, Labelled):
    """Tell the label of each sequence in a table that has a row for each sample."""

    kind: Literal["sequence-file"] = "sequence-file"
    column: Columns = input_columns_field()  # type: ignore[assignment]
    sequence_column: Column = described(..., "column with the number of each row's sequence")
    label_column: Column = described(..., "column with the label of each row's sequence: a number")

    @property
    def place(self) -> str:
        return self.path

    @property
    def source_options(self) -> set[str]:
        return {*ColumnInFile.model_fields, "sequence_column", "label_column"}

    def fetch(self, folder: Path) -> Source:
        wanted = self.sequence_column, self.label_column, *each_of(self.column)
        numbers, labels, *inputs = readings = read_columns(self, folder, wanted)
        if len({len(reading.values) for reading in readings}) > 1:
            raise InputError(f"{self.path}: the columns differ in length; give each every row")
        for reading in inputs:
            if reading.name == labels.name:
                raise InputError(f"{self.path}: {labels.name} holds the labels, so it is no input")
        starts = np.flatnonzero(np.diff(numbers.values, prepend=np.nan))
        expected = np.repeat(labels.values[starts], np.diff(starts, append=len(labels.values)))
        if (differs := labels.values != expected).any():
            raise InputError(
                f"{self.path}: the label changes within a sequence, at row "
                f"{labels.rows[differs.argmax()]}; give each sequence its own number"
            )
        seen = set()
        for start in starts.tolist():  # numbers may begin again with each class
            if (name := (numbers.values[start], labels.values[start])) in seen:
                raise InputError(
                    f"{self.path}: sequence {name[0]:g} comes again at row {numbers.rows[start]}; "
                    "sort the rows by sequence, and then by time"
                )
            seen.add(name)
        sequences = np.split(np.column_stack([reading.values for reading in inputs]), starts[1:])
        summaries = [reading.summary() for reading in readings]
        with located(self.path):
            return _source(sequences, _as_labels(labels.values[starts]), 0, summaries)
