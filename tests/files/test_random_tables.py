"""Whatever is around the numbers, the answer is those numbers or a refusal."""

import random

import pytest

from laser_rc.validation import InputError

TITLES = [
    "Laser run 7",
    "Model{s}XY100",
    "Record length{s}4096",
    "Gain{s}0{d}5{s}dB",
    "# 1 2 3",
    "",
]
HEADERS = [[], ["t{s}v{s}w"], ["t{s}v{s}w", "s{s}V{s}V"], ["# t{s}v{s}w"], ['"t"{s}"v"{s}"w"']]
FOOTERS = ["", "End of data", "Mean{s}0{d}25{s}0{d}5", "# done", "{s}{s}", "Points{s}4096"]
DAMAGE = ["", "NaN", "#NV", "oops", "0{d}5x", "-999", "1{s}2"]


def random_table(seed, *, damaged):
    """The text, a column and its values."""
    chance = random.Random(seed)
    separator = chance.choice([",", ";", "\t", " ", "   ", "|", ", "])
    mark = chance.choice("." if "," in separator else ".,")
    form = chance.choice(["{:.2f}", "{:.3f}", "{:.17e}", "{:+.4E}", "{:g}", "{!r}"])
    scale = 10 ** chance.randint(-1, 1)
    cells = [
        [str(i), *(form.format(chance.uniform(-scale, scale)) for _ in "vw")]
        for i in range(chance.randint(12, 70))
    ]
    position = chance.choice([1, 2])
    values = [float(row[position]) for row in cells]
    cells = [[cell.replace(".", mark) for cell in row] for row in cells]
    if damaged:
        chance.choice([cells[0], cells[-1], chance.choice(cells)])[position] = chance.choice(DAMAGE)
    end = chance.choice(["", "", separator])
    lines = [separator.join(row) + end for row in cells]
    for _ in range(chance.randint(0, 2)):
        lines.insert(chance.randrange(len(lines)), chance.choice(["", "# note 5"]))
    header = chance.choice(HEADERS)
    titles, footers = (chance.sample(texts, chance.randint(0, 3)) for texts in (TITLES, FOOTERS))
    text = chance.choice(["\n", "\r\n"]).join(titles + header + lines + footers)
    column = "tvw"[position] if header and chance.random() < 0.5 else position + 1
    return text.format(s=separator, d=mark), column, values


@pytest.mark.usefixtures("small_blocks")
def test_random_table__gives_its_values_or_is_refused(read):
    refused = 0
    for seed in range(200):
        text, column, values = random_table(seed, damaged=False)
        try:
            assert read(text, column) == values, text
        except InputError:
            refused += 1
    assert refused <= 10


@pytest.mark.usefixtures("small_blocks")
def test_damaged_table__is_refused(read):
    for seed in range(150):
        text, column, _ = random_table(seed, damaged=True)
        with pytest.raises(InputError, match=r"row \d+"):
            read(text, column)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("separator", ",;\t |")
@pytest.mark.parametrize("head", ["", "a{0}b\n", "Title\n\na{0}b\n"])
def test_numbers__are_rounded_correctly(read, separator, head):
    chance = random.Random(0)
    values = [chance.uniform(-1, 1) * 10.0 ** chance.randint(-300, 30) for _ in range(60)]
    rows = "".join(f"{value:.17e}{separator}{row}\n" for row, value in enumerate(values))
    assert read(head.format(separator) + rows, 1, outliers="keep") == values
