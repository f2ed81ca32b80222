from hypothesis import given, settings
from hypothesis import strategies as st

from laser_rc.files.fields import count_fields
from laser_rc.files.separators import SPACE


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("1, ", max_size=150), min_size=1), st.sampled_from([0, 8]))
def test_count_fields__agrees_with_splitting_each_line(lines, shortest):
    lines = [line.rjust(shortest, "1") for line in lines]
    text = "".join(line + "\n" for line in lines).encode()
    assert count_fields(text, SPACE, 3).tolist() == [len(line.split()) for line in lines]
    assert count_fields(text, ",", 200).tolist() == [
        len(line.split(",")) if line else 0 for line in lines
    ]


def test_count_fields__passes_over_separators_that_pad_a_line():
    assert count_fields(b"1,2,,,\n1,,,4\n1,\n", ",", 2).tolist() == [2, 4, 2]
